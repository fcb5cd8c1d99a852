import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Set;
import java.util.TreeSet;

/** Plays Boggle: follows every path on the board for as long as it spells the start of a word. */
class BoggleSolver {
    private static final BufferedReader INPUT = new BufferedReader(new InputStreamReader(System.in));
    private static final TreeSet<String> WORDS = new TreeSet<>();

    /** A tile of the board is null while it is on the path. */
    private static void extend(String[][] board, String before, int row, int column, Set<String> found) {
        if (row < 0 || row >= board.length || column < 0 || column >= board[row].length) return;
        String tile = board[row][column];
        if (tile == null) return;
        String path = before + tile;
        String next = WORDS.ceiling(path);
        if (next == null || !next.startsWith(path)) return;
        if (next.equals(path)) found.add(path);
        board[row][column] = null;
        for (int down = -1; down <= 1; down++) {
            for (int right = -1; right <= 1; right++) extend(board, path, row + down, column + right, found);
        }
        board[row][column] = tile;
    }

    private static void playRound(int rows) throws IOException {
        String[][] board = new String[rows][];
        for (int row = 0; row < rows; row++) board[row] = INPUT.readLine().split(" ");
        Set<String> found = new TreeSet<>();
        for (int row = 0; row < rows; row++) {
            for (int column = 0; column < board[row].length; column++) extend(board, "", row, column, found);
        }
        // Moves need not wait for their answers; main skips the RESULT lines.
        for (String word : found) System.out.println("GUESS " + word);
        System.out.println("PASS");
    }

    public static void main(String[] arguments) throws IOException {
        for (String line = INPUT.readLine(); line != null; line = INPUT.readLine()) {
            String[] fields = line.split(" ");
            if (fields[0].equals("DICT")) {
                for (int left = Integer.parseInt(fields[1]); left > 0; left--) WORDS.add(INPUT.readLine());
            } else if (fields[0].equals("RULES")) {
                int shortest = Integer.parseInt(fields[2]);
                WORDS.removeIf(word -> word.length() < shortest);
            } else if (fields[0].equals("BOARD")) {
                playRound(Integer.parseInt(fields[1]));
            }
        }
    }
}
