//! The report page, used in a real browser.

mod class;
mod dialogues;
mod failures;
mod marks;
mod packages;
mod places;
mod rounds;
mod scores;
mod standings;

use crate::common::Workdir;
use crate::common::browser::{Browser, PHONE};
use crate::common::saved::workdir_with_words;
use serde_json::{Value, json};

fn open(browser: &mut Browser, workdir: &Workdir, paths: &str) -> String {
    let page = workdir.report(&format!("--format html {paths}"));
    workdir.write("page.html", &page);
    browser.open(&workdir.path("page.html"));
    page
}

#[test]
fn a_ranking_sorts_and_leads_to_the_explanation_that_the_terminal_gives() {
    for mut browser in Browser::each() {
        let workdir = workdir_with_words();
        open(&mut browser, &workdir, workdir.save_class());
        assert_eq!(browser.texts("tbody .name"), ["ada", "bob", "cy", "dee"]);
        assert_eq!(browser.texts(".cell b"), ["AC", "AC", "PA", "PE"]);
        browser.choose("button", "score");
        browser.press("Enter");
        assert_eq!(browser.texts("tbody .name"), ["dee", "cy", "ada", "bob"]);

        browser.choose(".cell a", "PE");
        assert_eq!(browser.texts("h1"), ["dee"]);
        let (explanation, terminal) =
            (browser.texts(".cause p, .case pre, .evidence > p code"), workdir.report("dee.json"));
        assert!(explanation.len() == 4 && explanation.iter().all(|line| terminal.contains(line)), "{explanation:?}");
        assert!(browser.texts(".usage")[1].ends_with("MiB of 512 MiB"));
        browser.choose("a", "← Ranking");
        assert_eq!(browser.texts("h1, :focus"), ["Ranking", "dee"]);
    }
}

#[test]
fn markup_in_names_and_output_stays_text_and_fits_a_phone() {
    const MARKUP: &str = "</script><img src=x onerror=alert(1)><!--<script>\"'&amp;";
    for mut browser in Browser::each() {
        browser.resize(PHONE);
        let workdir = workdir_with_words();
        let mut run = workdir.save("run", "--game 24 --hand '1 2 3 4'", &format!("GUESS 1+2+3+4\n{MARKUP}\n"));
        run["name"] = MARKUP.repeat(3).into();
        run["cases"][0]["name"] = MARKUP.into();
        run["cases"][0]["rounds"][0]["rejected"][0]["guess"] = MARKUP.into();
        workdir.write("run.json", run.to_string());
        open(&mut browser, &workdir, "run.json ./run.json");

        let is_sound = "document.images.length === 0 && document.scripts.length === 2 \
        && document.documentElement.scrollWidth <= innerWidth";
        assert!(browser.texts("tbody .name")[0].starts_with(MARKUP));
        assert_eq!(browser.value(is_sound), true);
        browser.choose(".cell a", "PE");
        for selector in ["h1", "h2", ".cause", ".dialogue", ".lists .bad"] {
            assert!(browser.texts(selector)[0].contains(MARKUP), "{selector}");
        }
        assert_eq!(browser.value(is_sound), true);
    }
}

#[test]
fn a_class_of_200_at_boggle_stays_small() {
    let workdir = workdir_with_words();
    let run = workdir.run("--game boggle --reference --json").exits(0).json();
    // Each misses other words and makes mistakes of its own, so that little can be shared.
    let submission = |number: usize| {
        let mut cases = run["cases"].clone();
        for round in cases.as_array_mut().unwrap().iter_mut().flat_map(|case| case["rounds"].as_array_mut().unwrap()) {
            let words = round["words"].as_array().unwrap().clone();
            let missed = words.iter().enumerate().filter(|(place, _)| number >> (place % 8) & 1 == 1);
            round["missed"] = missed.map(|(_, word)| word.clone()).collect();
            let mistake =
                |word: &Value| json!({"guess": format!("{}{number}", word.as_str().unwrap()), "status": "unknown"});
            round["rejected"] = words.iter().take(50).map(mistake).collect();
        }
        json!({"name": format!("student {number}"), "rank": 1, "verdict": "PA", "score": 50, "cases": cases})
            .to_string()
    };
    let submissions = (1..=200).map(submission).collect::<Vec<_>>().join(",");
    workdir.write(
        "class.json",
        format!(r#"{{"format": 1, "game": "boggle", "seed": "1", "submissions": [{submissions}]}}"#),
    );

    for mut browser in Browser::each() {
        let size = open(&mut browser, &workdir, "class.json").len();
        println!("{size} bytes, opened in {} ms", browser.value("Math.round(performance.now())"));
        assert!(size < 20_000_000, "{size} bytes");
        browser.choose("a", "student 200");
        assert_eq!(browser.texts("h1"), ["student 200"]);
        assert!(!browser.texts(".lists .fair").is_empty());
    }
}
