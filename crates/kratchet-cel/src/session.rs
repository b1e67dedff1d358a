//! Runs expressions that share `variables` on one request: those of an admission policy, or of a pack.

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

    pub fn get(&self, name: &str) -> Option<&Program> {
        self.0.get(name)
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

/// Like a [`Session`], but the inputs are read by their declared types, as in a CRD, and each evaluation binds them
/// anew. What the `variables` read must be bound alike each time.
pub struct TypedSession<'a> {
    arena: &'a Arena,
    /// An evaluation borrows it.
    composition: Option<Composition<'a>>,
}

impl<'a> TypedSession<'a> {
    pub fn new(variables: &'a Variables, arena: &'a Arena) -> Self {
        Self { arena, composition: Some(Composition::typed(variables)) }
    }

    pub fn evaluate(
        &mut self,
        program: &'a Program,
        bindings: &[(&str, &'a Value)],
        budget: &mut Budget,
    ) -> Result<Output, EvalError> {
        self.run(program, bindings, budget, to_output)
    }

    pub fn evaluate_to_json(
        &mut self,
        program: &'a Program,
        bindings: &[(&str, &'a Value)],
        budget: &mut Budget,
    ) -> Result<Value, EvalError> {
        self.run(program, bindings, budget, |run, value| to_json(run, value, None))
    }

    fn run<T>(
        &mut self,
        program: &'a Program,
        bindings: &[(&str, &'a Value)],
        budget: &mut Budget,
        export: impl FnOnce(&Run<'a>, Val<'a>) -> Outcome<'a, T>,
    ) -> Result<T, EvalError> {
        let mut evaluator = Evaluator::new(&program.environment, bindings, self.arena);
        evaluator.composition = self.composition.take();
        let result = evaluator.result(&program.root, export);
        self.composition = evaluator.composition.take();
        let of_variables = self.composition.as_mut().map_or(0, |it| std::mem::take(&mut it.cost));
        budget.spend(evaluator.run.cost.get().saturating_add(of_variables)).and(result)
    }
}
