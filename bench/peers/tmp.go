package main
type scipyJob struct{}
func (*scipyJob) time(int)(string,float64){return "",0}
func (*scipyJob) close(){}
func krylovEntries()[]entry{return nil}
