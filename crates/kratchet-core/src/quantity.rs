//! Resource quantities such as `500m` and `1Gi`.

use std::fmt;

const NANOS: i128 = 1_000_000_000;
const BINARY_SUFFIXES: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
/// From 10⁻⁹ up, in steps of 1000.
const DECIMAL_SUFFIXES: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];

/// An amount in billionths, the server's own precision. It saturates past 10²⁹.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Quantity(i128);

impl Quantity {
    pub const ZERO: Self = Self(0);
    const LARGEST: i128 = 10i128.pow(38);

    pub const fn from_int(number: i64) -> Self {
        Self(number as i128 * NANOS)
    }

    pub fn from_nanos(nanos: i128) -> Self {
        Self(nanos.clamp(-Self::LARGEST, Self::LARGEST))
    }

    pub const fn nanos(self) -> i128 {
        self.0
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
        let (mut mantissa, mut tens, mut is_inexact) = (0u128, tens + 9 - fraction.len() as i64, false);
        for digit in whole.bytes().chain(fraction.bytes()) {
            if mantissa < room {
                mantissa = mantissa * 10 + u128::from(digit - b'0');
            } else {
                (tens, is_inexact) = (tens + 1, is_inexact || digit != b'0');
            }
        }
        let mantissa = (mantissa + u128::from(is_inexact)) << twos;
        let power = 10u128.saturating_pow(u32::try_from(tens.unsigned_abs()).unwrap_or(u32::MAX));
        let nanos = if tens >= 0 { mantissa.saturating_mul(power) } else { mantissa.div_ceil(power) };
        let cap = if twos > 0 { Self::from_int(i64::MAX).0 } else { Self::LARGEST };
        let nanos = i128::try_from(nanos).unwrap_or(cap).min(cap);
        Some(Self(if text.starts_with('-') { -nanos } else { nanos }))
    }

    pub fn is_negative(self) -> bool {
        self.0 < 0
    }

    pub fn is_zero(self) -> bool {
        self.0 == 0
    }

    pub fn is_whole(self) -> bool {
        self.0 % NANOS == 0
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
        Self(self.millis() * (NANOS / 1000))
    }

    fn in_steps_of(self, step: i128) -> i128 {
        self.0.signum() * ((self.0.abs() + step - 1) / step)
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
        Self::from_nanos(self.0.saturating_add(other.0))
    }
}

impl std::ops::Sub for Quantity {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::from_nanos(self.0.saturating_sub(other.0))
    }
}

/// The shortest usual spelling. It depends on the amount alone, so equal quantities are equal strings.
impl fmt::Display for Quantity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut number, mut suffix) = (self.0, DECIMAL_SUFFIXES[0]);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_amounts_print_alike() {
        let table = [
            ("0.5", "500m"),
            ("1024Mi", "1Gi"),
            ("1.5Gi", "1536Mi"),
            ("1e3", "1k"),
            ("128M", "128M"),
            ("-0.0000000001", "-1n"),
            ("+.", "0"),
            ("Ki", "0"),
            ("100Ei", "9223372036854775807"),
        ];
        for (text, printed) in table {
            assert_eq!(Quantity::parse(text).unwrap().to_string(), printed, "{text}");
        }
    }

    #[test]
    fn refuses_unknown_suffixes() {
        for text in ["", "1K", "1GB", "1 Gi", "1e", "1.2.3", "1mi", "0x10"] {
            assert_eq!(Quantity::parse(text), None, "{text}");
        }
    }
}
