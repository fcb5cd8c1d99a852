//! The hands and rules of one case.

use std::str::FromStr;

use super::deal::HAND;
use super::hand::Hand;
use super::judge::HandJudge;
use super::play;
use super::rules::{Find, Rules};
use crate::base::error::Result;
use crate::base::options::Given;
use crate::games::{Console, GameCase, Judge, Setup};

pub struct HandCase {
    pub rules: Rules,
    pub hands: Vec<Hand>,
}

impl HandCase {
    pub fn restore(setup: &Setup) -> Result<Self> {
        let rules = Rules { target: setup.one("target", i64::from_str)?, find: setup.one("find", Find::from_str)? };
        Ok(Self { rules, hands: setup.all("hand", Hand::from_str)? })
    }
}

impl GameCase for HandCase {
    fn rounds(&self) -> usize {
        self.hands.len()
    }

    fn rules(&self) -> String {
        format!("{} {}", self.rules.target, self.rules.find)
    }

    fn setup(&self) -> Setup {
        let mut setup = Setup::default();
        setup.push("target", self.rules.target);
        setup.push("find", self.rules.find);
        self.hands.iter().for_each(|hand| setup.push("hand", hand));
        setup
    }

    fn rounds_as_option(&self) -> Option<Given> {
        Some(Given::typed(&HAND, &self.hands))
    }

    fn judge(&self) -> Box<dyn Judge + '_> {
        Box::new(HandJudge::new(&self.hands, self.rules))
    }

    fn play(&self, round: usize, console: &mut Console) -> Result<()> {
        Ok(play::round(&self.hands[round], self.rules, console)?)
    }
}
