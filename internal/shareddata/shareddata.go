// Package shareddata finds the test inputs that come from outside the project
// and so live beside the repository, in ../shared/data.
package shareddata

import (
	"os"
	"path/filepath"
	"testing"
)

// requireVariable names the environment variable that turns a skip into a failure.
const requireVariable = "EIGENCI_REQUIRE_DATA"

// Path returns the path of ../shared/data/rel, seen from the module's root.
// Where that folder is absent it skips the test, or fails it if the
// environment variable EIGENCI_REQUIRE_DATA is set.
func Path(t testing.TB, rel string) string {
	t.Helper()
	dir := filepath.Join(moduleRoot(t), "..", "shared", "data")
	if _, err := os.Stat(dir); err != nil {
		if os.Getenv(requireVariable) != "" {
			t.Fatalf("%s is set, but the outside data is absent: %v", requireVariable, err)
		}
		t.Skipf("needs %s, which is not part of the repository: %v", rel, err)
	}
	return filepath.Join(dir, filepath.FromSlash(rel))
}

// moduleRoot returns the nearest folder above the working directory that holds
// this package. Looking for go.mod would stop at a nested module.
func moduleRoot(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "internal", "shareddata")); err == nil {
			return dir
		}
	}
	t.Fatal("the test does not run inside the module")
	return ""
}
