//! Every version of every entry that a league has had.

use std::collections::{HashMap, HashSet};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::entry::Entry;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Version {
    pub name: String,
    pub file: String,
    /// It is empty if the files were no solver, and so never had one.
    pub identity: String,
    /// As the solver declares it.
    pub version: String,
    /// When the league first saw it, in RFC 3339.
    pub since: String,
    /// When it was replaced or removed.
    pub until: Option<String>,
    /// Its merit when it was last ranked, under the settings of that time.
    pub merit: Option<f64>,
    /// Whether that was in a final.
    #[serde(default, rename = "final", skip_serializing_if = "std::ops::Not::not")]
    pub is_final: bool,
    /// Why it could not play, if it last could not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Version {
    /// Files that have no identity are told apart by why they fail.
    fn is_of(&self, entry: &Entry) -> bool {
        match &entry.failure {
            Some(failure) => self.identity.is_empty() && self.reason.as_ref() == Some(&failure.reason),
            None => entry.identity.as_ref() == Some(&self.identity),
        }
    }
}

/// Whether the entry's last version that was tried out was ranked. `history` is oldest first.
pub(crate) fn was_ranked(history: &[Version], name: &str) -> bool {
    let was_tried = |it: &Version| !it.identity.is_empty() && (it.merit.is_some() || it.reason.is_some());
    history.iter().rfind(|it| it.name == name && was_tried(it)).is_some_and(|version| version.merit.is_some())
}

/// Ends the versions that are no longer among `entries`, and adds those that are new since the `earlier` entries.
/// `history` is oldest first.
pub(crate) fn update(history: &mut Vec<Version>, earlier: &[Entry], entries: &[Entry], now: SystemTime) {
    let now = humantime::format_rfc3339_seconds(now).to_string();
    let by_file: HashMap<_, _> = entries.iter().filter_map(|entry| Some((entry.file.as_ref()?, entry))).collect();
    let mut new_names = HashMap::new();
    let mut known = HashSet::new();
    // Release 2 recorded no files without an identity, so nobody can say when those were entered.
    let mut undated: HashSet<_> = earlier.iter().filter(|it| it.failure.is_some()).flat_map(|it| &it.file).collect();
    for version in history.iter_mut().filter(|version| version.until.is_none()) {
        undated.remove(&version.file);
        let entry = by_file.get(&version.file);
        new_names.extend(entry.map(|entry| (version.name.clone(), &entry.name)));
        match entry.filter(|entry| version.is_of(entry)) {
            Some(entry) => _ = known.insert(&entry.name),
            None => version.until = Some(now.clone()),
        }
    }
    for version in history.iter_mut() {
        if let Some(name) = new_names.get(&version.name) {
            version.name.clone_from(name);
        }
    }
    history.extend(entries.iter().filter(|entry| !known.contains(&entry.name)).filter_map(|entry| {
        Some(Version {
            name: entry.name.clone(),
            file: entry.file.clone().filter(|file| entry.identity.is_some() || !undated.contains(file))?,
            identity: entry.identity.clone().unwrap_or_default(),
            version: String::new(),
            since: now.clone(),
            until: None,
            merit: None,
            is_final: false,
            reason: entry.failure.as_ref().map(|failure| failure.reason.clone()),
        })
    }));
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each call's entries are a name, a file and an identity.
    fn after(calls: &[&[[&str; 3]]]) -> Vec<String> {
        let entry = |&[name, file, identity]: &[&str; 3]| Entry {
            name: name.into(),
            file: Some(file.into()),
            identity: Some(identity.into()),
            ..Entry::default()
        };
        let mut history = Vec::new();
        for entries in calls {
            update(&mut history, &[], &entries.iter().map(entry).collect::<Vec<_>>(), SystemTime::UNIX_EPOCH);
        }
        let line = |it: Version| format!("{} {}{}", it.name, it.identity, it.until.map_or("", |_| " ended"));
        history.into_iter().map(line).collect()
    }

    #[test]
    fn a_version_of_another_kind_continues_the_history() {
        let [script, plugin] = [["a", "a.py", "1"], ["a", "a.so", "2"]];
        assert_eq!(after(&[&[script], &[script], &[plugin], &[], &[plugin]]), ["a 1 ended", "a 2 ended", "a 2"]);
    }

    #[test]
    fn the_history_follows_an_entry_that_takes_a_longer_name() {
        let both = [["a.js", "a.js", "3"], ["a.py", "a.py", "2"]];
        assert_eq!(after(&[&[["a", "a.py", "1"]], &[["a", "a.py", "2"]], &both]), ["a.py 1 ended", "a.py 2", "a.js 3"]);
    }
}
