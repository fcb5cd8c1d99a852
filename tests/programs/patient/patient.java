import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Always blocked on stdin, while each round is passed by a timer, a sleeping thread or a worker. */
class Patient extends Thread {
    private final int round;
    private final long delay = 10 + System.nanoTime() % 30;

    Patient(int round) {
        this.round = round;
    }

    @Override
    public void run() {
        try {
            if (round == 1) {
                new Timer().schedule(new TimerTask() {
                    @Override
                    public void run() {
                        System.out.println("PASS");
                    }
                }, delay);
                return;
            } else if (round == 2) {
                Thread.sleep(delay);
            } else if (round == 3) {
                new LinkedBlockingQueue<String>().poll(delay, TimeUnit.MILLISECONDS);
                System.gc();
            } else {
                // The JVM then waits a while for the thread that is reading.
                System.exit(0);
            }
            System.out.println("PASS");
        } catch (InterruptedException error) {
            System.exit(1);
        }
    }

    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        int round = 0;
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            if (line.startsWith("ROUND ")) new Patient(++round).start();
        }
    }
}
