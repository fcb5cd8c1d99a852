// Always blocked on stdin, while each round is passed by a timer, a sleeping goroutine or a worker.
package main

import (
	"bufio"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"
)

func pass() { fmt.Println("PASS") }

func main() {
	round := 0
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		if !strings.HasPrefix(input.Text(), "ROUND ") {
			continue
		}
		delay := time.Duration(10+time.Now().UnixMicro()%30) * time.Millisecond
		switch round++; round {
		case 1:
			time.AfterFunc(delay, pass)
		case 2:
			go func() { time.Sleep(delay); pass() }()
		case 3:
			done := make(chan bool)
			go func() { <-done; pass() }()
			go func() { runtime.GC(); done <- true }()
		default:
			go func() { runtime.LockOSThread(); <-time.NewTicker(delay).C; pass() }()
		}
	}
}
