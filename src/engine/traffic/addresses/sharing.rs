//! Whether two load balancers can have one address, as in Cilium's `operator/pkg/lbipam/service_store.go`.

use super::Balancer;

impl Balancer<'_> {
    /// What would have to change, as the end of a sentence. `None` if they can share, or may.
    pub fn obstacle_to_sharing(&self, other: &Self) -> Option<&'static str> {
        const SAME_KEY: &str = "give both the same lbipam.cilium.io/sharing-key";
        let (Some(mine), Some(theirs)) = (&self.request.sharing, &other.request.sharing) else {
            return Some(SAME_KEY);
        };
        if mine.key.is_some() && theirs.key.is_some() && mine.key != theirs.key {
            return Some(SAME_KEY);
        }
        // Of the Service that a Gateway's controller makes, too little is known for the rest.
        let (own, their) = (self.owner.service()?, other.owner.service()?);
        let (home, away) = (&self.owner.key.namespace, &other.owner.key.namespace);
        // Releases differ in whether one number may be shared between two protocols.
        let mut ports = own
            .ports
            .iter()
            .filter_map(|port| port.number.zip(port.transport));
        if home != away && !(mine.may_admit(away) && theirs.may_admit(home)) {
            Some("let each name the other's namespace in lbipam.cilium.io/sharing-cross-namespace")
        } else if ports.any(|(number, transport)| their.port(number, transport).is_some()) {
            Some("give them different ports")
        } else if self.is_local != other.is_local {
            Some("give both the same externalTrafficPolicy")
        } else if self.is_local && own.selector != their.selector {
            Some(
                "set externalTrafficPolicy to Cluster, since Local shares only between the same pods",
            )
        } else {
            None
        }
    }
}
