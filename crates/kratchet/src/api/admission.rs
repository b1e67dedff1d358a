//! The builder's settings for admission.

use kratchet_engine::{Admission, Context, Coverage, Layer, Source, User, World};

use super::{Builder, Error, ErrorKind, Object};

#[derive(Clone, Debug, Default)]
pub(super) struct Setup {
    context: Vec<Object>,
    snapshot: Option<Vec<Object>>,
    plugins: Vec<(String, bool)>,
    configuration: Option<Object>,
    user: Option<User>,
    returns_objects: bool,
}

impl Builder {
    /// Adds objects for admission to read: namespaces, limit ranges, quotas, classes, accounts, policies and their
    /// parameters. Other kinds are skipped. What is not among them may still exist, and is no ground for a denial.
    pub fn context(mut self, objects: impl IntoIterator<Item = Object>) -> Self {
        self.admission.context.extend(objects);
        self
    }

    /// Adds what a cluster holds. It is complete: what neither it, the [`context`](Self::context) nor Kubernetes itself
    /// has does not exist. An object of the context takes the place of its namesake here.
    pub fn snapshot(mut self, objects: impl IntoIterator<Item = Object>) -> Self {
        self.admission.snapshot.get_or_insert_default().extend(objects);
        self
    }

    /// Turns an admission plugin on or off, by the server's name for it.
    pub fn admission_plugin(mut self, name: &str, is_on: bool) -> Self {
        self.admission.plugins.push((name.into(), is_on));
        self
    }

    /// Takes Pod Security's defaults and exemptions from an AdmissionConfiguration or a PodSecurityConfiguration.
    pub fn admission_configuration(mut self, configuration: Object) -> Self {
        self.admission.configuration = Some(configuration);
        self
    }

    /// Who sends the requests. Without one, a verdict that hangs on the sender is unknown.
    pub fn user(mut self, name: &str, groups: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.admission.user = Some(User::new(name, groups.into_iter().map(Into::into)));
        self
    }

    /// Asks for [`Judgement::admitted`](crate::Judgement::admitted), which costs a copy of each object.
    pub fn return_admitted(mut self) -> Self {
        self.admission.returns_objects = true;
        self
    }
}

impl Setup {
    pub fn apply(self, world: World) -> Result<World, Error> {
        let is_fixed =
            |group: &str, kind: &str| Context::reads(group, kind) || Context::STORED_KINDS.contains(&(group, kind));
        let context = self.stack(&Context::default(), &world, &is_fixed)?;
        let wanted = context.parameter_kinds();
        let is_parameter =
            |group: &str, kind: &str| !is_fixed(group, kind) && wanted.iter().any(|it| it.0 == group && it.1 == kind);
        let context = self.stack(&context, &world, &is_parameter)?;
        Ok(world.with_context(context).with_admission(self.settings()?))
    }

    /// Puts the snapshot's objects of some kinds on a context, and the others on top.
    fn stack(&self, below: &Context, world: &World, is_wanted: &dyn Fn(&str, &str) -> bool) -> Result<Context, Error> {
        let layer = |objects: &[Object], source: Source<'_>| {
            let mut layer = Layer::default();
            for Object(object) in objects {
                let identity = world.identify(object, "");
                if is_wanted(&identity.group, &identity.kind) {
                    layer.add(world, object, source).map_err(|error| ErrorKind::Context.because(error))?;
                }
            }
            Ok(layer)
        };
        let from_snapshot = Source { origin: "the snapshot", is_stored: true, ..Source::default() };
        let mut stored = layer(self.snapshot.as_deref().unwrap_or_default(), from_snapshot)?;
        if self.snapshot.is_some() {
            stored.cover(Coverage::AllBut(Vec::new()));
        }
        Ok(below.with(stored).with(layer(&self.context, Source { origin: "the context", ..Source::default() })?))
    }

    fn settings(self) -> Result<Admission, Error> {
        let mut admission = Admission::default();
        for (name, is_on) in &self.plugins {
            let changed = if *is_on { admission.enable(name) } else { admission.disable(name) };
            admission = changed.map_err(|error| ErrorKind::Admission.because(error))?;
        }
        if let Some(Object(configuration)) = &self.configuration {
            admission = admission.configure(configuration).map_err(|error| ErrorKind::Admission.because(error))?;
        }
        if let Some(user) = self.user {
            admission = admission.with_user(user);
        }
        Ok(if self.returns_objects { admission.returning_objects() } else { admission })
    }
}
