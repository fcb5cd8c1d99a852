import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;

/**
 * A Boggle solver that finds nothing. Write findWords; the rest speaks the protocol.
 * Print debugging output on System.err.
 */
class BoggleSolver {
    private final List<String> words;
    private final int minLength;

    /** Made once, and then asked about every board. */
    BoggleSolver(List<String> words, int minLength) {
        this.words = words;
        this.minLength = minLength;
    }

    /** The words on the board. board[row][column] is one letter, or "qu". */
    List<String> findWords(String[][] board) {
        return List.of(); // TODO
    }

    private static final BufferedReader INPUT = new BufferedReader(new InputStreamReader(System.in));

    private static String[] readFields() throws IOException {
        return INPUT.readLine().split(" ");
    }

    private void playRound() throws IOException {
        String[][] board = new String[Integer.parseInt(readFields()[1])][]; // BOARD 4 4
        for (int row = 0; row < board.length; row++) board[row] = readFields();
        for (String word : findWords(board)) {
            System.out.println("GUESS " + word);
            readFields(); // RESULT 1 ok
        }
        System.out.println("PASS");
    }

    public static void main(String[] arguments) throws IOException {
        readFields(); // GAME boggle 1
        int count = Integer.parseInt(readFields()[1]); // DICT 111593
        List<String> words = new ArrayList<>();
        while (words.size() < count) words.add(INPUT.readLine());
        int minLength = Integer.parseInt(readFields()[2]); // RULES stanford 4 1000
        readFields(); // ROUNDS 10
        BoggleSolver solver = new BoggleSolver(words, minLength);
        while (readFields()[0].equals("ROUND")) solver.playRound();
    }
}
