//! What a case knows of strings: which they are or are not, and which patterns they match.

use kratchet_cel::Sort;
use kratchet_crd::Bounds;
use kratchet_pattern::{Pattern, has_no_example, literal};
use kratchet_syntax::Text;

use super::alike::element;
use super::case::{Case, Key, Outcome, SymbolId, Val, require};
use super::numbers::Interval;

#[derive(Clone, Default)]
pub struct TextFacts {
    value: Option<Text>,
    excluded: Vec<Text>,
    /// Each with whether it matches.
    patterns: Vec<(Text, bool)>,
}

/// The strings that agree with some patterns, and have a length within two bounds.
#[derive(PartialEq, Eq, Hash)]
pub struct Language(Vec<(Text, bool)>, usize, usize);

impl Case<'_> {
    /// `None` for what may have no size.
    pub fn size(&mut self, value: &Val) -> Outcome<Option<Val>> {
        Ok(Some(match value {
            Val::Text(text) => Val::Int(text.chars().count() as i64),
            Val::List(items) => Val::Int(items.len() as i64),
            Val::Place(place) if element(self.places[*place].old).is_some() => self.size_of_place(*place)?,
            Val::Symbol(id) if self.symbols[*id].sort == Sort::String => {
                self.pick_text(*id)?;
                self.length(*id)?
            }
            _ => match self.symbols.get_index_of(&Key::call("length", [value.clone()])) {
                Some(count) => Val::Symbol(count),
                None => return Ok(None),
            },
        }))
    }

    fn length(&mut self, id: SymbolId) -> Outcome {
        self.size_within(Val::Symbol(id), self.symbols[id].node.map_or_else(Bounds::default, |it| it.length))
    }

    pub fn is_same_text(&mut self, left: &Val, right: &Val) -> Outcome<bool> {
        match (self.spelled(left), self.spelled(right)) {
            (Val::Symbol(id), Val::Text(text)) | (Val::Text(text), Val::Symbol(id)) => self.is_text(id, &text),
            (Val::Symbol(one), Val::Symbol(other)) if one != other => {
                let pair = [one.min(other), one.max(other)].map(Val::Symbol);
                Ok(self.decide(Key::call("is", pair)))
            }
            (left, right) => Ok(left == right),
        }
    }

    fn spelled(&self, value: &Val) -> Val {
        let known = if let Val::Symbol(id) = value { self.symbols[*id].text.value.clone() } else { None };
        known.map_or_else(|| value.clone(), Val::Text)
    }

    fn choices(&self, id: SymbolId) -> impl Iterator<Item = &str> {
        self.symbols[id].node.into_iter().flat_map(|node| &node.choices).filter_map(|choice| choice.as_str())
    }

    fn is_text(&mut self, id: SymbolId, text: &Text) -> Outcome<bool> {
        let is_listed = self.choices(id).next().is_some();
        if self.symbols[id].text.excluded.contains(text) || is_listed && self.choices(id).all(|it| it != text.as_str())
        {
            return Ok(false);
        }
        let is_left = |it: &str| it != text.as_str() && self.symbols[id].text.excluded.iter().all(|gone| gone != it);
        let is_last = is_listed && !self.choices(id).any(is_left);
        if !is_last && !self.decide(Key::call("is", [Val::Symbol(id), Val::Text(text.clone())])) {
            self.symbols[id].text.excluded.push(text.clone());
            if text.is_empty() {
                let length = self.length(id)?;
                self.assume_less(&Val::Int(0), &length, true)?;
            }
            return Ok(false);
        }
        self.symbols[id].text.value = Some(text.clone());
        if let (Val::Symbol(length), count) = (self.length(id)?, text.chars().count() as f64) {
            self.narrow(length, Interval::of(count, count))?;
        }
        Ok(true)
    }

    /// Each value of an `enum` is a case.
    fn pick_text(&mut self, id: SymbolId) -> Outcome<()> {
        for choice in self.choices(id).map(Text::from).collect::<Vec<_>>() {
            if self.symbols[id].text.value.is_some() || self.is_text(id, &choice)? {
                break;
            }
        }
        Ok(())
    }

    /// `matches`, or one of the functions that look for a part.
    pub fn finds(&mut self, function: &str, text: &Val, part: &Text) -> Outcome<Option<bool>> {
        let source = match function {
            "startsWith" => format!("^{}", literal(part)).into(),
            "endsWith" => format!("{}$", literal(part)).into(),
            "contains" => literal(part).into(),
            _ => part.clone(),
        };
        let is_sound = self.prover.pattern(&source).is_some();
        let id = match text {
            Val::Text(text) => return Ok(self.prover.pattern(&source).map(|pattern| pattern.is_match(text))),
            Val::Symbol(id) if is_sound && self.sort(text) == Sort::String => *id,
            _ => return Ok(None),
        };
        self.pick_text(id)?;
        if let known @ Val::Text(_) = self.spelled(text) {
            return self.finds(function, &known, part);
        }
        let fact = (source.clone(), self.decide(Key::call("matches some", [text.clone(), Val::Text(source)])));
        let patterns = &mut self.symbols[id].text.patterns;
        patterns.extend((!patterns.contains(&fact)).then(|| fact.clone()));
        Ok(Some(fact.1))
    }

    /// Finds a string of which more is assumed than any can satisfy. This is slow, so it comes last.
    pub fn check_texts(&self) -> Outcome<()> {
        for (id, symbol) in self.symbols.values().enumerate().filter(|(_, it)| it.sort == Sort::String) {
            let own = symbol.node.and_then(|it| it.pattern.as_deref()).map(|it| (it.as_str().into(), true));
            let patterns: Vec<(Text, bool)> = symbol.text.patterns.iter().cloned().chain(own).collect();
            let length = self.symbols.get(&Key::call("length", [Val::Symbol(id)])).map(|it| it.interval);
            if let Some(text) = &symbol.text.value {
                let agrees = |(source, is_match): &(Text, bool)| {
                    self.prover.pattern(source).is_none_or(|it| it.is_match(text) == *is_match)
                };
                require(patterns.iter().all(agrees))?;
            } else if !symbol.text.patterns.is_empty() || length.is_some() && !patterns.is_empty() {
                let own = symbol.node.map(crate::witness::lengths);
                let (least, most) = length.map_or((own.map_or(0, |it| *it.start()), usize::MAX), |it| {
                    (it.low.0 as usize, it.high.0 as usize)
                });
                let most = symbol.node.and_then(|it| it.length.max).map_or(most, |own| most.min(own as usize));
                require(!self.prover.is_empty(Language(patterns, least, most)))?;
            }
        }
        Ok(())
    }
}

impl super::Prover<'_> {
    fn pattern(&self, source: &Text) -> Option<std::sync::Arc<Pattern>> {
        self.patterns.recall(source.clone(), || Pattern::new(source).ok().map(Into::into))
    }

    fn is_empty(&self, language: Language) -> bool {
        let Language(facts, least, most) = &language;
        let (facts, lengths) = (facts.clone(), *least..=*most);
        self.empty_languages.recall(language, || {
            let patterns: Vec<_> =
                facts.iter().filter_map(|(source, is_match)| Some((self.pattern(source)?, *is_match))).collect();
            let those =
                |wanted| patterns.iter().filter(|(_, it)| *it == wanted).map(|(it, _)| &**it).collect::<Vec<_>>();
            has_no_example(&those(true), &those(false), lengths)
        })
    }
}
