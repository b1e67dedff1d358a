//! Amounts from 10²⁹ up, which are too large to count in billionths. Nobody means one, so nothing here is fast.

use std::cmp::Ordering;

use super::{Amount, Quantity};

/// How many significant digits are kept. A further one rounds away from zero.
const PRECISION: usize = 96;
/// The most digits of an amount that is counted in billionths.
const USUAL_PLACES: i64 = 38;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Huge {
    pub is_negative: bool,
    /// How many digits it has in billionths.
    places: i64,
    /// The first of those.
    digits: [u8; PRECISION],
}

impl Huge {
    pub fn negated(self) -> Self {
        Self { is_negative: !self.is_negative, ..self }
    }

    pub fn cmp_size(&self, other: &Self) -> Ordering {
        (self.places, &self.digits).cmp(&(other.places, &other.digits))
    }
}

/// Any amount, as digits times a power of ten billionths.
pub(super) struct Decimal {
    pub is_negative: bool,
    pub digits: Vec<u8>,
    pub tens: i64,
}

impl Decimal {
    pub fn of(quantity: Quantity) -> Self {
        match quantity.0 {
            Amount::Nanos(nanos) => {
                let digits = nanos.unsigned_abs().to_string().bytes().map(|digit| digit - b'0').collect();
                Self { is_negative: nanos < 0, digits, tens: 0 }
            }
            Amount::Huge(Huge { is_negative, places, digits }) => {
                Self { is_negative, digits: digits.into(), tens: places - PRECISION as i64 }
            }
        }
        .trimmed()
    }

    fn places(&self) -> i64 {
        self.digits.len() as i64 + self.tens
    }

    fn trimmed(mut self) -> Self {
        self.digits.drain(..self.digits.iter().take_while(|digit| **digit == 0).count());
        while self.digits.pop_if(|digit| *digit == 0).is_some() {
            self.tens += 1;
        }
        self
    }

    /// Rounds away from zero to a multiple of this power of ten billionths.
    pub fn rounded(self, tens: i64) -> Self {
        let mut number = self.trimmed();
        if number.tens >= tens || number.digits.is_empty() {
            return number;
        }
        number.digits.truncate(usize::try_from(number.places() - tens).unwrap_or(0));
        let step = Self { is_negative: number.is_negative, digits: vec![1], tens };
        Self { tens, ..number }.plus(step)
    }

    pub fn plus(self, other: Self) -> Self {
        if self.digits.is_empty() || other.digits.is_empty() {
            return if self.digits.is_empty() { other } else { self };
        }
        let is_larger = (self.places(), &self.digits) >= (other.places(), &other.digits);
        let (large, mut small) = if is_larger { (self, other) } else { (other, self) };
        // So far below the precision a term only decides the rounding.
        let negligible = large.places() - PRECISION as i64 - 2;
        if small.places() < negligible {
            (small.digits, small.tens) = (vec![1], negligible);
        }
        let digit_at = |number: &Self, place: i64| {
            let index = usize::try_from(number.places() - 1 - place).ok();
            index.and_then(|index| number.digits.get(index)).map_or(0, |digit| *digit as i8)
        };
        let sign = if large.is_negative == small.is_negative { 1 } else { -1 };
        let (tens, mut carry, mut digits) = (large.tens.min(small.tens), 0, Vec::new());
        for place in tens..=large.places() {
            let sum = digit_at(&large, place) + sign * digit_at(&small, place) + carry;
            digits.push(sum.rem_euclid(10) as u8);
            carry = sum.div_euclid(10);
        }
        digits.reverse();
        Self { is_negative: large.is_negative, digits, tens }.trimmed()
    }

    pub fn into_quantity(self) -> Quantity {
        let number = self.trimmed();
        let last_place = (number.places() - PRECISION as i64).max(0);
        let number = number.rounded(last_place);
        if number.digits.is_empty() {
            return Quantity::ZERO;
        }
        if number.places() <= USUAL_PLACES {
            return Quantity(Amount::Nanos(number.count_of(0).unwrap_or_default()));
        }
        let digits = std::array::from_fn(|index| number.digits.get(index).copied().unwrap_or(0));
        Quantity(Amount::Huge(Huge { is_negative: number.is_negative, places: number.places(), digits }))
    }

    /// How many times it holds this power of ten billionths, if that is a whole number that fits.
    pub fn count_of(&self, tens: i64) -> Option<i128> {
        let mantissa =
            self.digits.iter().try_fold(0i128, |sum, digit| sum.checked_mul(10)?.checked_add((*digit).into()))?;
        let count = mantissa.checked_mul(10i128.checked_pow((self.tens - tens).try_into().ok()?)?)?;
        Some(if self.is_negative { -count } else { count })
    }
}

/// In units, as in `15e29`.
impl std::fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let digits: String = self.digits.iter().map(|digit| char::from(b'0' + digit)).collect();
        // The server reads an exponent into 32 bits.
        let exponent = (self.tens - 9).min(i32::MAX.into());
        let zeros = "0".repeat(usize::try_from(self.tens - 9 - exponent).unwrap_or(0));
        write!(formatter, "{}{digits}{zeros}e{exponent}", if self.is_negative { "-" } else { "" })
    }
}
