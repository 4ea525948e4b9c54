//! Replacing the cells that were not one protein, once all are known.

use super::Builder;
use crate::diagnostic::Diagnostic;
use crate::network::dropped::Dropped;
use crate::network::names::{group_members, is_other_molecule, stray_weight, unlike_ends};
use crate::text::{Error, WholeInput, examples};

impl Builder {
    /// Counts a group of proteins as one of them, drops other molecules, and refuses what is no name.
    ///
    /// `ends_are_chosen` says that the user chose the columns, or that the ends have no order. Returns the warnings.
    pub fn settle_names(&mut self, origin: &str, ends_are_chosen: bool) -> Result<Vec<Diagnostic>, Error> {
        let keys = self.keys.names().to_vec();
        if let Some(fault) = stray_weight(&keys) {
            return Err(Error::new(origin, fault));
        }
        let (mut groups, mut others) = (Vec::new(), Vec::new());
        let mut known = None;
        let mut targets: Vec<_> = (0..keys.len() as u32).map(Some).collect();
        for (key, target) in keys.iter().zip(&mut targets) {
            if let Some(mut members) = group_members(key) {
                let known = known
                    .get_or_insert_with(|| foldhash::HashSet::from_iter(keys.iter().map(String::as_str)));
                members.retain(|member| !is_other_molecule(member));
                let leader = members.iter().find(|member| known.contains(*member)).or(members.first());
                *target = leader.map(|leader| self.protein(leader, &WholeInput { origin })).transpose()?;
                groups.extend(leader.map(|leader| format!("{key} as {leader}")));
            } else if is_other_molecule(key) {
                *target = None;
                others.push(key);
            }
        }
        if targets.iter().zip(0..).any(|(&target, own)| target != Some(own)) {
            self.redirect(&targets);
        }
        groups.sort_unstable();
        others.sort_unstable();
        let mut warnings = Vec::new();
        if !groups.is_empty() {
            warnings
                .push(format!("each group of proteins was read as one member: {}", examples(&groups)).into());
        }
        if !others.is_empty() {
            warnings
                .push(format!("chemicals and other molecules were left out: {}", examples(&others)).into());
        }
        match unlike_ends(self.ends()) {
            Some(fault) if !ends_are_chosen => {
                return Err(Error::new(origin, fault.message).with_hint(fault.hint));
            }
            fault => warnings.extend(fault.map(|fault| fault.message.into())),
        }
        Ok(warnings)
    }

    /// The distinct keys at the first and at the second end of the edges.
    fn ends(&self) -> [Vec<&str>; 2] {
        let keys = self.keys.names();
        let mut is_end = vec![[false; 2]; keys.len()];
        for &(u, v, _) in &self.edges {
            (is_end[u as usize][0], is_end[v as usize][1]) = (true, true);
        }
        [0, 1].map(|end| keys.iter().zip(&is_end).filter(|(_, is)| is[end]).map(|(key, _)| &**key).collect())
    }

    /// Puts its target in each protein's place, and drops the rows of those that have none.
    fn redirect(&mut self, targets: &[Option<u32>]) {
        let target = |protein: u32| targets[protein as usize];
        self.lone = self.lone.iter().copied().filter_map(target).collect();
        // A group's other names are lists too, in an order of their own.
        self.names.retain(|&(protein, ..)| target(protein) == Some(protein));
        let redirected = |(study, u, v)| Some((study, target(u)?, target(v)?)).filter(|(_, u, v)| u != v);
        self.purified = self.purified.iter().copied().filter_map(redirected).collect();
        for (u, v, weight) in std::mem::take(&mut self.edges) {
            match (target(u), target(v)) {
                (Some(u), Some(v)) if u == v => self.alone(u, Dropped::SelfLoop),
                (Some(u), Some(v)) => self.edges.push((u, v, weight)),
                _ => self.tally.add(Dropped::NotProtein, 1),
            }
        }
    }
}
