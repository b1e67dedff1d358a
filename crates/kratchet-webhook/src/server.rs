//! Starts, accepts connections, and drains.

use std::future::Future;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::{Context, Result};
use kratchet_engine::{Pack, World};
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use crate::admission::Admission;
use crate::body::Intake;
use crate::certificate::Certificate;
use crate::connection::Door;
use crate::lanes::Lanes;
use crate::metrics::Metrics;
use crate::routes::Webhook;
use crate::{Settings, log};

/// Further ones wait in the listener's queue.
const MOST_CONNECTIONS: usize = 4096;
/// Time for a request that is already on the wire to arrive, before idle connections are closed.
const LINGER: Duration = Duration::from_millis(500);

/// Serves the engine's packs until SIGTERM or SIGINT, and logs to standard error.
pub fn serve(world: World, settings: &Settings) -> Result<()> {
    let _writer = log::start()?;
    let runtime = tokio::runtime::Builder::new_multi_thread()
        // A second worker keeps answering while a costly rule runs, also with one CPU.
        .worker_threads(std::thread::available_parallelism().map_or(2, usize::from).clamp(2, 8))
        .max_blocking_threads(Lanes::THREADS)
        .thread_stack_size(8 << 20)
        .enable_all()
        .build()?;
    let result = runtime.block_on(run(world, settings));
    runtime.shutdown_background();
    result
}

async fn run(world: World, settings: &Settings) -> Result<()> {
    let &Settings { address, warns_only, logs_every_review, .. } = settings;
    let admission = Admission { world, metrics: Metrics::new(), warns_only, logs_every_review };
    let certificate = Certificate::load(&settings.certificate, &settings.key, &admission.metrics)?;
    let intake = Intake::new(settings.timeout);
    let webhook = Arc::new(Webhook { admission, intake, lanes: Lanes::new(), is_draining: false.into() });
    let (close, closing) = watch::channel(());
    let tls = Arc::new(certificate.server_config()?).into();
    let door = Door { webhook: Arc::clone(&webhook), tls, timeout: settings.timeout, closing };
    let follower = Arc::clone(&webhook);
    std::thread::Builder::new().spawn(move || certificate.follow(&follower.admission.metrics))?;

    let listener = TcpListener::bind(address).await.with_context(|| format!("cannot listen on {address}"))?;
    let (signal, world) = (termination()?, &webhook.admission.world);
    let facts = [
        ("address", listener.local_addr()?.to_string().into()),
        ("packs", world.packs().iter().map(Pack::name).collect::<Vec<_>>().join(",").into()),
        ("kubernetes", world.cluster.release.to_string().into()),
        ("warn_only", warns_only.into()),
    ];
    log::info("listening", &facts);
    let mut connections = accept_until(listener, &door, async {
        signal.await;
        webhook.is_draining.store(true, Ordering::Relaxed);
        log::info("draining", &[]);
        sleep(settings.drain_delay).await;
    })
    .await;

    let _ = timeout(LINGER, all_ended(&mut connections)).await;
    close.send_replace(());
    let _ = timeout(settings.timeout, all_ended(&mut connections)).await;
    log::info("stopped", &[("unfinished", connections.len().into())]);
    Ok(())
}

/// Returns the connections that are still open.
async fn accept_until(listener: TcpListener, door: &Door, end: impl Future<Output = ()>) -> JoinSet<()> {
    let (mut end, mut connections) = (pin!(end), JoinSet::new());
    loop {
        tokio::select! {
            () = &mut end => return connections,
            Some(_) = connections.join_next() => {}
            accepted = listener.accept(), if connections.len() < MOST_CONNECTIONS => match accepted {
                Ok((stream, _)) => _ = connections.spawn(door.clone().attend(stream)),
                Err(error) => {
                    // Such as for lack of file descriptors, which passes when connections end.
                    log::warn("cannot accept a connection", &[("error", error.to_string().into())]);
                    sleep(Duration::from_millis(100)).await;
                }
            },
        }
    }
}

async fn all_ended(connections: &mut JoinSet<()>) {
    while connections.join_next().await.is_some() {}
}

/// The handlers are in place when this returns.
#[cfg(unix)]
fn termination() -> Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn termination() -> Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}
