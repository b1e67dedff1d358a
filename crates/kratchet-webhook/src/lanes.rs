//! Decides where a review runs. Each lane takes one at a time, so the weights of all that run have a known sum.

use std::sync::Arc;

use hyper::StatusCode;
use tokio::sync::Semaphore;

use crate::request::Refusal;
use crate::weight::{Weight, Work};

/// Up to this weight a review runs at once, on the worker that received it.
const LIGHT: usize = 1 << 20;
/// Up to this weight a review never waits for a heavier one.
const MIDDLING: usize = 24 << 20;

pub struct Lanes {
    middling: Arc<Semaphore>,
    heavy: Arc<Semaphore>,
}

impl Lanes {
    pub const THREADS: usize = 2;

    pub fn new() -> Self {
        Self { middling: Semaphore::new(1).into(), heavy: Semaphore::new(1).into() }
    }

    pub fn runs_at_once(weight: Weight) -> bool {
        weight.bytes(Work::RulesFromFile) <= LIGHT
    }

    /// A review whose client leaves while it waits never runs.
    pub async fn run<T: Send + 'static>(
        &self,
        weight: Weight,
        review: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
    ) -> Result<T, Refusal> {
        if Self::runs_at_once(weight) {
            return review();
        }
        let lane = if weight.bytes(Work::RulesFromFile) <= MIDDLING { &self.middling } else { &self.heavy };
        let failed = || Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, "the review failed");
        let turn = Arc::clone(lane).acquire_owned().await.map_err(|_| failed())?;
        // The turn ends with the review, also if the client has left by then.
        let running = tokio::task::spawn_blocking(move || {
            let _turn = turn;
            review()
        });
        running.await.map_err(|_| failed())?
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;
    use std::time::Duration;

    use super::*;

    #[tokio::test]
    async fn lighter_reviews_pass_a_heavy_one_and_heavy_ones_do_not() {
        let of_maps = |count| Weight::of("{},".repeat(count).as_bytes());
        let (lanes, (release, released)) = (Lanes::new(), channel());
        let heavy = lanes.run(of_maps(100_000), move || Ok(released.recv_timeout(Duration::from_secs(60)).is_ok()));
        let others = async {
            for count in [10, 10_000] {
                lanes.run(of_maps(count), || Ok(())).await.unwrap();
            }
            let second = lanes.run(of_maps(100_000), || Ok(()));
            assert!(tokio::time::timeout(Duration::from_millis(100), second).await.is_err());
            release.send(()).unwrap();
        };
        let (was_released, ()) = tokio::join!(biased; heavy, others);
        assert!(was_released.unwrap());
    }
}
