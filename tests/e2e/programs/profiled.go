// Writes cpu.pprof and heap.pprof in the working folder.
package main

import (
	"os"
	"runtime"
	"runtime/pprof"
	"time"
)

var kept [][]byte

func mix(seed int) int { return seed*seed%7919 + seed/3 }

func spin() (sum int) {
	for end := time.Now().Add(400 * time.Millisecond); time.Now().Before(end) || len(kept) < 200; {
		for i := 0; i < 200000; i++ {
			sum = mix(sum + i)
		}
		kept = append(kept, make([]byte, 1<<14+sum%2))
	}
	return sum
}

func main() {
	cpu, _ := os.Create("cpu.pprof")
	pprof.StartCPUProfile(cpu)
	spin()
	pprof.StopCPUProfile()
	runtime.GC()
	heap, _ := os.Create("heap.pprof")
	pprof.WriteHeapProfile(heap)
}
