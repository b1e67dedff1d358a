//! Resource quantities such as `500m` and `1Gi`.

mod huge;

use std::cmp::Ordering;
use std::fmt;

use huge::{Decimal, Huge};

const NANOS: i128 = 1_000_000_000;
const BINARY_SUFFIXES: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
/// From 10⁻⁹ up, in steps of 1000.
const DECIMAL_SUFFIXES: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];

/// An amount, to the server's own precision of a billionth. Comparing and adding are exact up to 96 digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Quantity(Amount);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Amount {
    /// Less than [`Quantity::HUGE`] from zero.
    Nanos(i128),
    Huge(Huge),
}

impl Quantity {
    pub const ZERO: Self = Self::from_int(0);
    const HUGE: i128 = 10i128.pow(38);

    pub const fn from_int(number: i64) -> Self {
        Self(Amount::Nanos(number as i128 * NANOS))
    }

    pub fn from_nanos(nanos: i128) -> Self {
        let usual = Self(Amount::Nanos(nanos));
        if nanos.unsigned_abs() < Self::HUGE.unsigned_abs() { usual } else { Decimal::of(usual).into_quantity() }
    }

    /// Billionths. This, [`units`](Self::units) and [`millis`](Self::millis) stop at 10²⁹ units.
    pub const fn nanos(self) -> i128 {
        match self.0 {
            Amount::Nanos(nanos) => nanos,
            Amount::Huge(huge) if huge.is_negative => -Self::HUGE,
            Amount::Huge(_) => Self::HUGE,
        }
    }

    /// Rounds away from zero to a billionth. Like the server it takes a missing number for 0, so `Ki` is valid.
    pub fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
        let (whole, rest) = split_digits(unsigned);
        let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        let (twos, tens) = scale_of(suffix).filter(|_| !text.is_empty())?;
        if whole.is_empty() && fraction.is_empty() && (twos >= 50 || tens < -9) {
            return None;
        }
        // Digits past what the mantissa holds only decide the rounding.
        let room = (u128::MAX >> twos) / 10 - 1;
        let (digits, last_place) = (whole.bytes().chain(fraction.bytes()), tens + 9 - fraction.len() as i64);
        let (mut mantissa, mut tens, mut is_inexact) = (0u128, last_place, false);
        for digit in digits.clone() {
            if mantissa < room {
                mantissa = mantissa * 10 + u128::from(digit - b'0');
            } else {
                (tens, is_inexact) = (tens + 1, is_inexact || digit != b'0');
            }
        }
        let mantissa = (mantissa + u128::from(is_inexact)) << twos;
        let power = 10u128.saturating_pow(u32::try_from(tens.unsigned_abs()).unwrap_or(u32::MAX));
        let nanos = if tens >= 0 { mantissa.saturating_mul(power) } else { mantissa.div_ceil(power) };
        let is_negative = text.starts_with('-');
        let nanos = match i128::try_from(nanos).unwrap_or(i128::MAX) {
            // The server caps what has a binary suffix, and nothing else.
            nanos if twos > 0 => nanos.min(Self::from_int(i64::MAX).nanos()),
            nanos if nanos < Self::HUGE => nanos,
            _ => {
                let digits = digits.map(|digit| digit - b'0').collect();
                return Some(Decimal { is_negative, digits, tens: last_place }.into_quantity());
            }
        };
        Some(Self(Amount::Nanos(if is_negative { -nanos } else { nanos })))
    }

    pub fn is_negative(self) -> bool {
        self.nanos() < 0
    }

    pub fn is_zero(self) -> bool {
        self.nanos() == 0
    }

    pub fn is_whole(self) -> bool {
        match self.0 {
            Amount::Nanos(nanos) => nanos % NANOS == 0,
            Amount::Huge(_) => Decimal::of(self).tens >= 9,
        }
    }

    /// How many times it holds this power of ten, if that fits in 64 bits. It has to be a multiple of that power.
    pub fn count_of(self, exponent: i32) -> Option<i64> {
        let tens = i64::from(exponent) + 9;
        let count = match self.0 {
            Amount::Nanos(nanos) => nanos / 10i128.checked_pow(tens.try_into().ok()?)?,
            Amount::Huge(_) => Decimal::of(self).count_of(tens)?,
        };
        count.try_into().ok()
    }

    /// As a float.
    pub fn approximate(self) -> f64 {
        match self.0 {
            Amount::Nanos(nanos) => nanos as f64 * (1.0 / NANOS as f64),
            Amount::Huge(_) => self.to_string().parse().unwrap_or_default(),
        }
    }

    /// Whole units, rounded away from zero.
    pub fn units(self) -> i128 {
        self.in_steps_of(NANOS)
    }

    /// Thousandths, rounded away from zero.
    pub fn millis(self) -> i128 {
        self.in_steps_of(NANOS / 1000)
    }

    pub fn rounded_to_millis(self) -> Self {
        match self.0 {
            Amount::Nanos(_) => Self::from_nanos(self.millis() * (NANOS / 1000)),
            Amount::Huge(_) => Decimal::of(self).rounded(6).into_quantity(),
        }
    }

    fn in_steps_of(self, step: i128) -> i128 {
        self.nanos().signum() * ((self.nanos().abs() + step - 1) / step)
    }
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// The powers of two and of ten that a suffix stands for.
fn scale_of(suffix: &str) -> Option<(u32, i64)> {
    if let Some(index) = DECIMAL_SUFFIXES.iter().position(|known| *known == suffix) {
        return Some((0, 3 * index as i64 - 9));
    }
    if let Some(index) = BINARY_SUFFIXES.iter().position(|known| *known == suffix) {
        return Some((10 * (index as u32 + 1), 0));
    }
    let exponent: i64 = suffix.strip_prefix(['e', 'E'])?.parse().ok()?;
    Some((0, i64::from(exponent as i32)))
}

impl std::ops::Add for Quantity {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        if let (Amount::Nanos(own), Amount::Nanos(its)) = (self.0, other.0)
            && let Some(sum) = own.checked_add(its)
        {
            return Self::from_nanos(sum);
        }
        Decimal::of(self).plus(Decimal::of(other)).into_quantity()
    }
}

impl std::ops::Sub for Quantity {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + Self(match other.0 {
            Amount::Nanos(nanos) => Amount::Nanos(-nanos),
            Amount::Huge(huge) => Amount::Huge(huge.negated()),
        })
    }
}

impl Default for Quantity {
    fn default() -> Self {
        Self::ZERO
    }
}

impl Ord for Quantity {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.nanos().cmp(&other.nanos()).then_with(|| match (&self.0, &other.0) {
            (Amount::Huge(own), Amount::Huge(its)) if own.is_negative => its.cmp_size(own),
            (Amount::Huge(own), Amount::Huge(its)) => own.cmp_size(its),
            _ => Ordering::Equal,
        })
    }
}

impl PartialOrd for Quantity {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The shortest usual spelling. It depends on the amount alone, so equal quantities are equal strings.
impl fmt::Display for Quantity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Amount::Nanos(nanos) = self.0 else { return Decimal::of(*self).fmt(formatter) };
        let (mut number, mut suffix) = (nanos, DECIMAL_SUFFIXES[0]);
        for larger in &DECIMAL_SUFFIXES[1..] {
            if number % 1000 != 0 {
                break;
            }
            (number, suffix) = (number / 1000, larger);
        }
        if self.is_zero() {
            return formatter.write_str("0");
        }
        if self.is_whole() && self.units().abs() <= i128::from(i64::MAX) {
            let steps = (self.units().trailing_zeros() as usize / 10).min(BINARY_SUFFIXES.len());
            let binary = self.units() >> (10 * steps);
            if steps > 0 && binary.abs() < number.abs() {
                (number, suffix) = (binary, BINARY_SUFFIXES[steps - 1]);
            }
        }
        write!(formatter, "{number}{suffix}")
    }
}
