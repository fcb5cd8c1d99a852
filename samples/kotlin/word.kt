// Plays the word game by the textbook: always guess the first word that is still possible.

fun lettersInCommon(guess: String, secret: String): Int {
    val unused = IntArray(26)
    for (letter in guess) unused[letter - 'a']++
    return secret.count { unused[it - 'a']-- > 0 }
}

fun matchingPositions(guess: String, secret: String): Int =
    (0 until minOf(guess.length, secret.length)).count { guess[it] == secret[it] }

fun playRound(words: List<String>) {
    var possible = words
    while (true) {
        val guess = possible.first()
        println("GUESS $guess")
        System.out.flush() // a buffered writer would otherwise keep it from the referee
        val (common, placed, correct) = readLine()!!.split(" ").drop(1).map { it.toInt() } // RESULT x y correct
        if (correct == 1) return
        possible = possible.drop(1).filter { lettersInCommon(guess, it) == common && matchingPositions(guess, it) == placed }
    }
}

fun main() {
    var words = listOf<String>()
    while (true) {
        val fields = readLine()?.split(" ") ?: return
        when (fields[0]) {
            "DICT" -> words = List(fields[1].toInt()) { readLine()!! }
            "ROUND" -> playRound(words)
        }
    }
}
