//! The compiled form of a rule over declared fields: types are settled, fields are paths, and costs are numbers.
//!
//! A plan knows only how a rule goes where nothing is amiss. At a missing field, a wrong type, an error or a limit it
//! gives up, and the evaluator starts over on the tree. Debug builds run both, and compare results and costs.

mod build;
mod run;

use kratchet_syntax::Text;

use crate::syntax::{Call, Fold};
use crate::types::Schema;

/// How many variables and names of loops a plan can have at once.
const SLOTS: usize = 8;

#[derive(Debug)]
pub(crate) struct Plan {
    /// Their values are in the first slots.
    variables: Box<[Text]>,
    root: Test,
}

/// A variable or the item of a loop, and the steps from it.
#[derive(Debug)]
struct Place {
    slot: usize,
    steps: Box<[Step]>,
    schema: Schema,
    cost: u64,
}

#[derive(Debug)]
enum Step {
    Field(Text),
    Item(usize),
}

/// What yields a bool.
#[derive(Debug)]
#[repr(u8)]
enum Test {
    Literal(bool),
    Read(Place),
    /// The place is that of the object, and has the whole cost.
    Has(Place, Text, Schema),
    Not(Box<Test>),
    Logic {
        decisive: bool,
        terms: Box<[Test]>,
    },
    Conditional(Box<[Test; 3]>),
    SameWords {
        words: Box<[Word; 2]>,
        is_wanted: bool,
    },
    SameTests {
        tests: Box<[Test; 2]>,
        is_wanted: bool,
    },
    /// Whether it holds where the first number is less, equal, and greater.
    Order {
        numbers: Box<[Number; 2]>,
        holds: [bool; 3],
    },
    Among(Word, Box<[Text]>),
    Quantifier(Box<Loop>),
    Call(Box<Application>),
}

/// What yields an int.
#[derive(Debug)]
#[repr(u8)]
enum Number {
    Literal(i64),
    Read(Place),
    Items(Place),
    Characters(Word),
    /// `filter(…).size()`
    Matches(Box<Loop>),
    Sum(Box<[Number; 2]>),
    Conditional(Box<(Test, [Number; 2])>),
    Call(Box<Application>),
}

/// A string that is written in the rule or in the object.
#[derive(Debug)]
enum Word {
    Literal(Text),
    Read(Place),
}

/// A loop over a list of the object.
#[derive(Debug)]
struct Loop {
    fold: Fold,
    range: Place,
    slot: usize,
    condition: Test,
}

/// A function of the library, called as the evaluator calls it.
#[derive(Debug)]
struct Application {
    /// It lacks its arguments.
    call: Call,
    arguments: Box<[Argument]>,
}

#[derive(Debug)]
enum Argument {
    Literal(crate::syntax::Literal),
    Read(Place),
    Test(Test),
    Number(Number),
    Call(Box<Application>),
}

#[cfg(test)]
mod tests;
