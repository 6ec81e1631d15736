//! Stands in for kube-proxy: each connection to the ClusterIP goes to the next ready replica.

use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{JoinHandle, spawn};

use super::replica::Endpoint;

#[derive(Default)]
struct Shared {
    endpoints: Mutex<Vec<Endpoint>>,
    /// The caller's side of each connection, and the thread that reads it.
    callers: Mutex<Vec<(TcpStream, JoinHandle<()>)>>,
    closed: AtomicBool,
}

pub struct Service {
    address: SocketAddr,
    shared: Arc<Shared>,
}

impl Service {
    pub fn listen(address: SocketAddr) -> Self {
        let listener = TcpListener::bind(address).unwrap();
        let shared = Arc::<Shared>::default();
        let service = Self {
            address,
            shared: shared.clone(),
        };
        spawn(move || {
            for caller in listener
                .incoming()
                .flatten()
                .take_while(|_| !shared.closed.load(Ordering::SeqCst))
            {
                shared.forward(caller);
            }
        });
        service
    }

    pub fn add(&self, endpoint: Endpoint) {
        self.shared.endpoints.lock().unwrap().push(endpoint);
    }

    /// Ends the idle connections, and waits until the API server has noticed, so that its next call
    /// shakes hands.
    pub fn hang_up(&self) {
        let callers = std::mem::take(&mut *self.shared.callers.lock().unwrap());
        for (caller, reader) in callers {
            _ = caller.shutdown(Shutdown::Write);
            reader.join().unwrap();
        }
    }
}

impl Shared {
    fn forward(&self, caller: TcpStream) {
        let mut endpoints = self.endpoints.lock().unwrap();
        let Some(ready) = endpoints.iter().position(Endpoint::is_ready) else {
            return;
        };
        let Ok(replica) = TcpStream::connect(endpoints[ready].admission) else {
            return;
        };
        endpoints.rotate_left(ready + 1);
        let mut callers = self.callers.lock().unwrap();
        pipe(&replica, &caller);
        let reader = pipe(&caller, &replica);
        callers.push((caller, reader));
    }
}

fn pipe(from: &TcpStream, to: &TcpStream) -> JoinHandle<()> {
    let mut from = from.try_clone().unwrap();
    let mut to = to.try_clone().unwrap();
    _ = to.set_nodelay(true);
    spawn(move || {
        _ = std::io::copy(&mut from, &mut to);
        _ = to.shutdown(Shutdown::Write);
    })
}

impl Drop for Service {
    fn drop(&mut self) {
        self.shared.closed.store(true, Ordering::SeqCst);
        // Wakes the listening thread.
        _ = TcpStream::connect(self.address);
    }
}
