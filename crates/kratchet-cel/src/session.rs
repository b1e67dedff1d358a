//! Runs the expressions of an admission policy on one request.

use kratchet_syntax::{Path, Text, Value};
use rustc_hash::FxHashMap;

use crate::budget::Budget;
use crate::environment::Environment;
use crate::error::EvalError;
use crate::eval::{Arena, Composition, Definitions, Evaluator, Output, SUBJECT, to_json, to_output};
use crate::program::Program;
use crate::syntax::Expr;
use crate::value::{Outcome, Run, Unknown, Val};

/// What `variables.name` stands for.
#[derive(Debug, Default)]
pub struct Variables(FxHashMap<Text, Program>);

impl Variables {
    pub fn define(&mut self, name: &str, program: Program) {
        self.0.insert(name.into(), program);
    }
}

impl Definitions for Variables {
    fn find(&self, name: &str) -> Option<(&Environment, &Expr)> {
        self.0.get(name).map(|program| (&program.environment, &program.root))
    }
}

/// What the expressions of a [`Session`] read.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    /// They are read as plain JSON, whatever their declared types. An authorizer that is bound allows everything,
    /// unless it is among the unknowns.
    pub bindings: &'a [(&'a str, &'a Value)],
    pub unknowns: &'a [Unknown<'a>],
    pub variables: &'a Variables,
}

/// Evaluations that share their inputs. A variable is evaluated, and paid for, when the first of them reads it.
pub struct Session<'a> {
    inputs: Inputs<'a>,
    arena: &'a Arena,
    evaluator: Option<Evaluator<'a, 'a>>,
}

impl<'a> Session<'a> {
    pub fn new(inputs: Inputs<'a>, arena: &'a Arena) -> Self {
        Self { inputs, arena, evaluator: None }
    }

    pub fn evaluate(&mut self, program: &'a Program, budget: &mut Budget) -> Result<Output, EvalError> {
        self.run(program, budget, to_output)
    }

    /// Evaluates a mutation to the JSON of its apply configuration, or of its list of operations.
    pub fn patch(&mut self, program: &'a Program, budget: &mut Budget) -> Result<Value, EvalError> {
        self.run(program, budget, |run, value| to_json(run, value, None))
    }

    /// The part of `object` that the latest result most likely came from: what was read last, the item that decided
    /// a loop or first passed a filter, or else the list that a loop went through. Its last key may be missing.
    pub fn focus(&self) -> Option<Path> {
        let (_, subject) = self.inputs.bindings.iter().find(|(name, _)| *name == SUBJECT)?;
        self.evaluator.as_ref()?.run.focus.get()?.path_in(subject)
    }

    fn run<T>(
        &mut self,
        program: &'a Program,
        budget: &mut Budget,
        export: impl FnOnce(&Run<'a>, Val<'a>) -> Outcome<'a, T>,
    ) -> Result<T, EvalError> {
        let evaluator = self.evaluator.get_or_insert_with(|| {
            let mut evaluator = Evaluator::new(&program.environment, self.inputs.bindings, self.arena);
            evaluator.run.unknowns = self.inputs.unknowns;
            evaluator.composition = Some(Composition::new(self.inputs.variables));
            evaluator
        });
        evaluator.environment = &program.environment;
        evaluator.run.focus.set(None);
        let result = evaluator.result(&program.root, export);
        let of_variables = evaluator.composition.as_mut().map_or(0, |it| std::mem::take(&mut it.cost));
        budget.spend(evaluator.run.cost.take().saturating_add(of_variables)).and(result)
    }
}
