//! The parts of timestamps and durations.

use jiff::civil::DateTime;

use super::{Function, function};
use crate::value::Val::{self, Duration, Int, Str};
use crate::value::{Fault, Outcome, Run};

const OF_DATE: &str = "timestamp.() int; timestamp.(string) int";
const OF_CLOCK: &str = "timestamp.() int; timestamp.(string) int; duration.() int";

pub(super) static FUNCTIONS: &[Function] = &[
    function("getFullYear", OF_DATE, body!(run, ref it @ [_, ..] => Int(civil(run, it)?.0))),
    function("getMonth", OF_DATE, body!(run, ref it @ [_, ..] => part(run, it, |at| at.month() - 1)?)),
    function("getDate", OF_DATE, body!(run, ref it @ [_, ..] => part(run, it, DateTime::day)?)),
    function("getDayOfMonth", OF_DATE, body!(run, ref it @ [_, ..] => part(run, it, |at| at.day() - 1)?)),
    function("getDayOfYear", OF_DATE, body!(run, ref it @ [_, ..] => part(run, it, |at| at.day_of_year() - 1)?)),
    function(
        "getDayOfWeek",
        OF_DATE,
        body!(run, ref it @ [_, ..] => part(run, it, |at| at.weekday().to_sunday_zero_offset())?),
    ),
    function(
        "getHours",
        OF_CLOCK,
        body!(run, [Duration(it)] => Int(it / 3_600_000_000_000), ref it @ [_, ..] => part(run, it, DateTime::hour)?),
    ),
    function(
        "getMinutes",
        OF_CLOCK,
        body!(run, [Duration(it)] => Int(it / 60_000_000_000), ref it @ [_, ..] => part(run, it, DateTime::minute)?),
    ),
    function(
        "getSeconds",
        OF_CLOCK,
        body!(run, [Duration(it)] => Int(it / 1_000_000_000), ref it @ [_, ..] => part(run, it, DateTime::second)?),
    ),
    function(
        "getMilliseconds",
        OF_CLOCK,
        body!(run, [Duration(it)] => Int(it / 1_000_000), ref it @ [_, ..] => part(run, it, DateTime::millisecond)?),
    ),
];

fn civil<'a>(run: &Run<'a>, arguments: &[Val<'a>]) -> Outcome<'a, (i64, DateTime)> {
    match *arguments {
        [Val::Timestamp(time)] => Ok(time.civil(0)),
        [Val::Timestamp(time), Str(zone)] => {
            let offset = time.offset_in(zone).ok_or_else(|| run.fail(format_args!("`{zone:.100}` is no time zone")));
            offset.map(|offset| time.civil(offset))
        }
        _ => Err(Fault::Mismatch),
    }
}

fn part<'a, T: Into<i64>>(run: &Run<'a>, arguments: &[Val<'a>], take: fn(DateTime) -> T) -> Outcome<'a> {
    civil(run, arguments).map(|(_, civil)| Int(take(civil).into()))
}
