// Plays the word game by the textbook: always guess the first word that is still possible.
package main

import (
	"bufio"
	"fmt"
	"os"
)

var input = bufio.NewReader(os.Stdin)

// feedback counts the letters in common and the positions that match.
func feedback(guess, secret string) (common, placed int) {
	var unused [26]int
	for _, letter := range guess {
		unused[letter-'a']++
	}
	for i, letter := range secret {
		if unused[letter-'a'] > 0 {
			unused[letter-'a']--
			common++
		}
		if i < len(guess) && guess[i] == secret[i] {
			placed++
		}
	}
	return common, placed
}

func playRound(possible []string) {
	for {
		guess := possible[0]
		fmt.Println("GUESS", guess) // os.Stdout has no buffer; a bufio.Writer would need Flush
		var keyword string
		var common, placed, correct int
		if _, err := fmt.Fscan(input, &keyword, &common, &placed, &correct); err != nil || correct == 1 {
			return
		}
		var kept []string
		for _, word := range possible[1:] {
			if x, y := feedback(guess, word); x == common && y == placed {
				kept = append(kept, word)
			}
		}
		possible = kept
	}
}

func main() {
	var words []string
	for {
		var token string
		var number int
		if _, err := fmt.Fscan(input, &token); err != nil {
			return
		}
		switch token {
		case "DICT":
			fmt.Fscan(input, &number)
			words = make([]string, number)
			for i := range words {
				fmt.Fscan(input, &words[i])
			}
		case "ROUND":
			fmt.Fscan(input, &number)
			playRound(words)
		}
	}
}
