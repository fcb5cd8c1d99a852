//! Stores each JSON value once. A class plays the same deals, so most of what its rounds hold repeats.

use std::collections::HashMap;

use serde_json::Value;

#[derive(Default)]
pub struct Pool(HashMap<String, usize>);

impl Pool {
    /// Where the value will stand in the array.
    pub fn place(&mut self, value: &Value) -> usize {
        let next = self.0.len();
        *self.0.entry(value.to_string()).or_insert(next)
    }

    pub fn into_json(self) -> String {
        let mut values = vec![String::new(); self.0.len()];
        for (value, place) in self.0 {
            values[place] = value;
        }
        format!("[{}]", values.join(","))
    }
}
