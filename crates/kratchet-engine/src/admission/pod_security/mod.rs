//! PodSecurity: holds pods to the level of the Pod Security Standards that their namespace asks for.

mod configuration;
mod level;

pub(super) use configuration::Configuration;
