use super::*;
use crate::base::chance::Chance;

#[test]
fn a_difference_must_be_sure_and_large_enough() {
    let faster = |a: &[f64], b: &[f64]| Speed::of_laps(a, b).unwrap().faster;
    // A busy moment slows both sides of a lap.
    assert_eq!(faster(&[80.0, 160.0, 81.0], &[100.0, 201.0, 100.0]), Some(Side::A));
    assert_eq!(faster(&[100.0, 201.0, 100.0], &[80.0, 160.0, 81.0]), Some(Side::B));
    assert_eq!(faster(&[60.0, 110.0, 70.0], &[100.0; 3]), None);
    assert_eq!(faster(&[97.0; 9], &[100.0; 9]), None);
    assert_eq!(faster(&[0.3; 9], &[0.6; 9]), None);
    assert_eq!(faster(&[1.0], &[100.0]), None);
    assert!(is_settled(&[0.0; 3], &[0.0; 3]) && is_settled(&[97.0; 3], &[100.0; 3]));
    assert!(!is_settled(&[60.0, 110.0, 70.0], &[100.0; 3]));
}

#[test]
fn places_are_split_exactly_where_all_before_are_faster_than_all_after() {
    let mut chance = Chance::new(1, "places", 0);
    for _ in 0..500 {
        let times: Vec<usize> = (0..1 + chance.below(8)).map(|_| chance.below(30)).collect();
        let places = places(times.len(), |a, b| times[a] + 3 < times[b]);
        let sorted = |mut times: Vec<usize>| {
            times.sort_unstable();
            times
        };
        let found = Vec::from_iter(places.iter().map(|place| sorted(place.iter().map(|&it| times[it]).collect())));
        assert_eq!(found, Vec::from_iter(sorted(times).chunk_by(|a, b| a + 3 >= *b)));
    }
}
