use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

/// A line on standard error, if that is a terminal. It goes when it is dropped.
pub fn progress(activity: &str) -> ProgressBar {
    let count = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let _ = if state.pos() > 0 { write!(out, " ({} objects)", state.pos()) } else { Ok(()) };
    };
    let style = ProgressStyle::with_template("{spinner} {msg}{count}").map(|style| style.with_key("count", count));
    let bar = ProgressBar::new_spinner()
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
        .with_message(activity.escape_debug().to_string())
        .with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar
}
