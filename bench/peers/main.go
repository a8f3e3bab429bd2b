// Command peers times eigenci beside OpenBLAS, SciPy and gonum in one run,
// checks every result, and prints a Markdown table. Start it with run.sh.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/pprof"
	"slices"
	"time"

	"github.com/eigenci/eigenci/internal/kernel"
)

var (
	peersDir = flag.String("peers", "", "the conda environment with OpenBLAS and SciPy")
	dataDir  = flag.String("data", "../../../shared/data", "the folder that holds kernels/; its jobs are left out if it is absent")
	only     = flag.String("run", "", "time only the jobs whose names match this regular expression")
	gonumMax = flag.Int("gonum", 500, "the largest order at which to time gonum")
	threads  = flag.Int("threads", 0, "hold both sides to this many threads; by default we take all, and the peer its better of one and two")
	duration = flag.Duration("time", 300*time.Millisecond, "how long to repeat each measurement")
	profile  = flag.String("cpuprofile", "", "write a profile to this file, and time no peer")
)

// A contender is one way to do a job.
type contender struct {
	name  string
	run   func()
	check func() error // of the last run's result
}

// A race is one job on one input. Whatever is nil does not take part.
type race struct {
	threads int // overrides the flag
	ours    contender
	lapack  []contender // the fastest counts
	scipy   *scipyJob
	gonum   *contender
}

// An entry makes its race only when it is chosen, since inputs are large.
type entry struct {
	name  string
	order int
	make  func() race
}

func main() {
	log.SetFlags(0)
	flag.Parse()
	pattern, err := regexp.Compile(*only)
	must(err)
	version := loadOpenBLAS(filepath.Join(*peersDir, "lib", "libopenblas.so.0"))
	fmt.Printf("eigenci: %s, %s kernels, %d processors\npeer: %s\n\n", runtime.Version(), kernel.InstructionSet(), runtime.GOMAXPROCS(0), version)
	if *profile != "" {
		file, err := os.Create(*profile)
		must(err)
		must(pprof.StartCPUProfile(file))
		defer pprof.StopCPUProfile()
	}
	fmt.Println("| job | ours, ms | peer | its ms | ratio | gonum ratio |\n|---|--:|---|--:|--:|--:|")
	for _, e := range slices.Concat(gemmEntries(), eigenEntries(), svdEntries(), krylovEntries(), extraEntries(), readingEntries()) {
		if pattern.MatchString(e.name) {
			e.report()
		}
	}
}

func (e entry) report() {
	r := e.make()
	ours, peer, theirs, gonum := r.ours.time(e.name), "", 0.0, ""
	consider := func(name string, threads int, seconds float64) {
		if peer == "" || seconds < theirs {
			peer, theirs = fmt.Sprintf("%s, %d thr.", name, threads), seconds
		}
	}
	for _, count := range r.peerThreads() {
		for _, c := range r.lapack {
			setThreads(count)
			consider(c.name, count, c.time(e.name))
		}
		if r.scipy != nil {
			name, seconds := r.scipy.time(count)
			consider(name, count, seconds)
		}
	}
	if r.gonum != nil && e.order <= *gonumMax && *profile == "" {
		gonum = fmt.Sprintf("%.1f", r.gonum.time(e.name)/ours)
	}
	if r.scipy != nil {
		r.scipy.close()
	}
	fmt.Printf("| %s | %.4g | %s | %.4g | %.2f | %s |\n", e.name, 1e3*ours, peer, 1e3*theirs, theirs/ours, gonum)
}

func (r race) peerThreads() []int {
	switch {
	case *profile != "":
		return nil
	case r.threads > 0:
		return []int{r.threads}
	case *threads > 0:
		return []int{*threads}
	}
	return []int{1, 2}
}

// time returns the seconds for one run, from the best of several batches, and checks the result.
func (c contender) time(job string) float64 {
	const batch, slow = 2 * time.Millisecond, 4 * time.Second
	runtime.GC()
	time.Sleep(100 * time.Millisecond) // until the last contender's threads stop spinning
	best, begin := time.Hour.Seconds(), time.Now()
	for batches := 0; time.Since(begin) < *duration || batches < 7 && time.Since(begin) < slow; batches++ {
		runs, start := 0, time.Now()
		for size := 1; time.Since(start) < batch; size = runs {
			for range size {
				c.run()
			}
			runs += size
		}
		best = min(best, time.Since(start).Seconds()/float64(runs))
	}
	if err := c.check(); err != nil {
		if c.name == "eigenci" {
			log.Fatalf("%s: %v", job, err)
		}
		log.Printf("%s: %s does not count, because %v", job, c.name, err)
		return math.Inf(1)
	}
	return best
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// ours makes a contender from a call of the library.
func ours[T any](call func() (T, error), check func(T) error) contender {
	var result T
	return contender{"eigenci", func() {
		var err error
		result, err = call()
		must(err)
	}, func() error { return check(result) }}
}
