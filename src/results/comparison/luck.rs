//! Whether a class played enough cases for its ranking to mean something.

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

use super::{CONFIDENCE, CaseWeights, TIE};
use crate::base::verdict::Verdict;
use crate::results::{Conditions, Document, SubmissionResult};

/// No warning is given if luck moves a mark by less than this share of the best mark.
const TOLERATED: f64 = 0.03;

/// Estimates how many points the luck of the deal adds to or takes from a mark. Returns `None` if that is too little to
/// matter or to change the ranking, and infinity if a single case gives nothing to estimate it from.
///
/// The estimate is the margin of error of a mean. It comes from what is left of the scores after each submission's
/// average and each case's difficulty are subtracted. Only AC submissions take part, because a bug is not luck.
pub fn luck_margin(Document { conditions, submissions, .. }: &Document) -> Option<f64> {
    // The totals of a contest are not on the scale of its cases' scores, from which the margin is worked out.
    if conditions.scoring.contest {
        return None;
    }
    // A later upload has played other cases, and a held or decided submission's mark is not what its cases earned.
    let is_comparable = |each: &&SubmissionResult| each.measured.is_none() && each.seed.is_none();
    let complete: Vec<_> =
        submissions.iter().filter(is_comparable).filter(|each| each.verdict == Verdict::Ac).collect();
    let marks: Vec<f64> = complete.iter().filter_map(|each| each.score).collect();
    let smallest_gap = marks.windows(2).map(|pair| (pair[0] - pair[1]).abs()).filter(|&gap| gap > TIE);
    let smallest_gap = smallest_gap.min_by(f64::total_cmp)?;

    let (worth, cases) = (CaseWeights::new(&conditions.scoring, complete[0]), &complete[0].cases);
    let group_of = |case: usize| conditions.scoring.group_of(&cases[case].name).name.as_str();
    let dealt: Vec<usize> = (0..cases.len()).filter(|&case| is_dealt(conditions, group_of(case))).collect();
    // Each part adds to the variance of a mark, and to the degrees of freedom with which that is estimated.
    let (mut variance, mut freedom) = (0.0, 0);
    for group in dealt.chunk_by(|&one, &other| group_of(one) == group_of(other)).filter(|group| group.len() > 1) {
        let row = |each: &&SubmissionResult| group.iter().map(|&case| worth.of(&each.cases[case])).collect();
        let degrees = (complete.len() - 1) * (group.len() - 1);
        let per_case = squared_residuals(&Vec::from_iter(complete.iter().map(row))) / degrees as f64;
        let uncapped = complete.iter().filter(|each| !has_full_points(each, group_of(group[0]))).count();
        let uncapped_share = uncapped as f64 / complete.len() as f64;
        // A mark is a mean over all n cases, so each case of the part adds its variance divided by n squared.
        // Luck moves only the marks of those who are below the part's cap.
        variance += uncapped_share * per_case * group.len() as f64 / (cases.len() as f64).powi(2);
        freedom += degrees;
    }
    let margin = match StudentsT::new(0.0, 1.0, freedom as f64) {
        Ok(distribution) => distribution.inverse_cdf(0.5 + CONFIDENCE / 2.0) * variance.sqrt(),
        // There is no degree of freedom: either no case is dealt, or no part has more than one dealt case.
        Err(_) if dealt.is_empty() => 0.0,
        Err(_) => f64::INFINITY,
    };
    let best = marks.iter().map(|mark| mark.abs()).fold(0.0, f64::max);
    // Both marks vary independently, so the margin of their difference is the square root of 2 times that of one.
    (margin > TOLERATED * best && margin * 2f64.sqrt() > smallest_gap).then_some(margin)
}

/// Whether a group's cases are dealt from the seed. Fixed cases have no luck in them.
fn is_dealt(conditions: &Conditions, group: &str) -> bool {
    conditions.settings.as_ref().is_some_and(|whole| whole.parts.get(group).unwrap_or(whole).seed().is_some())
}

/// A part is capped at its points, so luck above that does not reach the mark.
fn has_full_points(submission: &SubmissionResult, part: &str) -> bool {
    submission.groups.iter().any(|group| group.name == part && group.score >= group.max_score - TIE)
}

/// The sum of squares that is left of a table of scores once the mean of each row and of each column is subtracted.
fn squared_residuals(rows: &[Vec<f64>]) -> f64 {
    let column_means: Vec<f64> = (0..rows[0].len()).map(|column| rows.iter().map(|row| row[column]).mean()).collect();
    let of_row = |row: &Vec<f64>| {
        let above_the_class: Vec<f64> = row.iter().zip(&column_means).map(|(score, mean)| score - mean).collect();
        above_the_class.iter().population_variance() * row.len() as f64
    };
    rows.iter().map(of_row).sum()
}
