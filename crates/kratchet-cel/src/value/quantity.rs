//! Quantities as the server holds them.

use kratchet_core::Quantity;

use super::{Fault, Outcome, Run, Val};

/// A quantity and how the server holds it, which shows: neither `1000m` nor `1.5Gi` is an integer there.
#[derive(Clone, Copy)]
pub(crate) struct Amount {
    pub quantity: Quantity,
    /// The power of ten that it counts in, if the count is held in 64 bits.
    scale: Option<i32>,
    /// It comes from `add` or `sub`. The server fails on such a value to the right of `==`.
    pub is_computed: bool,
}

impl Amount {
    pub fn parse<'a>(text: &str) -> Outcome<'a, Self> {
        let quantity = Quantity::parse(text).ok_or(Fault::Failed("the string is no quantity such as 500m or 1Gi"))?;
        Ok(Self { quantity, scale: written_scale(text), is_computed: false })
    }

    fn count(&self) -> Option<i64> {
        self.quantity.count_of(self.scale?)
    }

    pub fn as_integer(&self) -> Option<i64> {
        self.scale.filter(|scale| *scale >= 0).and(self.quantity.units().try_into().ok())
    }

    pub fn as_double(&self) -> f64 {
        let Some((count, scale)) = self.count().zip(self.scale) else { return self.quantity.approximate() };
        count as f64 * if scale < 0 { 1.0 / 10f64.powi(-scale) } else { 10f64.powi(scale) }
    }

    pub fn combine<'a>(
        &self,
        run: &Run<'a>,
        other: Val<'a>,
        operate: fn(Quantity, Quantity) -> Quantity,
    ) -> Outcome<'a> {
        let other = match other {
            Val::Quantity(amount) => *amount,
            Val::Int(number) => Self { quantity: Quantity::from_int(number), scale: Some(0), is_computed: false },
            _ => return Err(Fault::Mismatch),
        };
        let scale = self.scale.zip(other.scale).map(|(own, its)| match () {
            () if other.quantity.is_zero() => own,
            () if self.quantity.is_zero() => its,
            () => own.min(its),
        });
        let result = Self { quantity: operate(self.quantity, other.quantity), scale, is_computed: true };
        Ok(Val::Quantity(run.keep(Self { scale: result.count().and(scale), ..result })))
    }
}

/// For a valid quantity. The server goes by the number of digits to tell whether it fits in 64 bits.
fn written_scale(text: &str) -> Option<i32> {
    let unsigned = text.trim_start_matches(['+', '-']).trim_start_matches('0');
    let suffix = unsigned.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let number = unsigned.strip_suffix(suffix)?;
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let (whole, fraction) = (whole.len().max(1), fraction.len());
    if let Some(power) = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].iter().position(|it| *it == suffix) {
        return (fraction == 0 && whole + 3 * (power + 1) < 15).then_some(0);
    }
    let exponent = match ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"].iter().position(|it| *it == suffix) {
        Some(index) => 3 * index as i32 - 9,
        None => suffix.get(1..)?.parse().ok()?,
    };
    exponent.checked_sub(fraction as i32).filter(|scale| *scale >= -9 && whole + fraction <= 18)
}
