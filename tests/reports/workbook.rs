//! `report --format xlsx`.

use std::fs::File;
use std::io::read_to_string;

use crate::common::Workdir;
use serde_json::json;

/// The text between each `open` and the next `close`.
fn between<'a>(xml: &'a str, open: &str, close: &str) -> Vec<&'a str> {
    xml.split(open).skip(1).map(|rest| rest.split(close).next().unwrap()).collect()
}

#[test]
fn names_and_ids_stay_text_and_marks_are_numbers() {
    let submission = |name: &str, id: &str, verdict: &str, score: f64| {
        let case = json!({"name": "1", "verdict": verdict, "score": score, "message": "", "cpu_ms": 1, "wall_ms": 1,
            "memory_kib": 1, "rounds": []});
        json!({"name": name, "id": id, "late": true, "verdict": verdict, "score": score, "cases": [case]})
    };
    let class = [submission("李雷", "007", "AC", 87.5), submission("=1+1", "8", "JE", 0.0)];
    let workdir = Workdir::new();
    workdir.write("class.json", json!({"format": 1, "game": "word", "seed": "1", "submissions": class}).to_string());
    workdir.run("report --format xlsx --out marks.xlsx class.json").exits(0);

    let mut workbook = zip::ZipArchive::new(File::open(workdir.path("marks.xlsx")).unwrap()).unwrap();
    let [strings, sheet] = ["xl/sharedStrings.xml", "xl/worksheets/sheet1.xml"]
        .map(|name| read_to_string(workbook.by_name(name).unwrap()).unwrap());
    let strings = between(&strings, "<si>", "</si>");
    let shown = |cell: &str| {
        let value = between(cell, "<v>", "</v>")[0];
        let text = || between(strings[value.parse::<usize>().unwrap()], "<t>", "</t>").concat();
        if cell.contains(r#"t="s""#) { format!("'{}", text()) } else { value.to_owned() }
    };
    let rows: Vec<Vec<String>> = between(&sheet, "<row ", "</row>")
        .iter()
        .map(|row| between(row, "<c ", "</c>").into_iter().map(shown).collect())
        .collect();
    assert_eq!(
        rows[0].concat(),
        "'rank'name'id'late'entry'language'verdict'score'case 1'reason'review'to_paste'remarks"
    );
    assert_eq!(rows[1], ["1", "'李雷", "'007", "'yes", "'AC", "87.5", "87.5"]);
    assert_eq!(rows[2][..4], ["'=1+1", "'8", "'yes", "'JE"]);
    assert!(rows[2].iter().all(|cell| cell.starts_with('\'')), "a failure of the referee is no mark: {:?}", rows[2]);
}
