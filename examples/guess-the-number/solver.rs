// Guesses the middle of the numbers that are left.

fn main() {
    let mut answers = std::io::stdin().lines();
    let (mut low, mut high) = (1, 1000);
    loop {
        let guess = (low + high) / 2;
        println!("{guess}");
        match answers.next().and_then(Result::ok).unwrap_or_default().trim() {
            "higher" => low = guess + 1,
            "lower" => high = guess - 1,
            _ => break,
        }
    }
}
