//! Turning calls into changes to the totals. What has been counted for each call is remembered, so
//! only what is new about it is added, however often and in whichever file it is met.

use std::collections::HashMap;

use jiff::tz::TimeZone;
use rusqlite::{Connection, Row, params};

use super::owner::Owner;
use crate::agents::Dialect;
use crate::store::{Stored, all, column, now};
use crate::usage::{Batch, Call, Money, Prices, Tokens, day_of};

/// Counts the calls of one batch, within one transaction.
pub struct Counter<'a> {
    pub db: &'a Connection,
    pub dialect: Dialect,
    pub prices: Prices,
    /// The session whose transcript it is, if it is being followed.
    pub session: Option<&'a str>,
}

#[derive(Default)]
pub struct Counted {
    pub has_changed: bool,
    pub new_calls: u64,
    /// From before the horizon.
    pub too_old: u64,
}

/// What has been counted for a call.
#[derive(Clone, Copy, Default)]
struct Entry {
    usage: i64,
    conversation: i64,
    tokens: Tokens,
    cost: Option<Money>,
}

/// What one batch has looked up, and what it will add to each row.
#[derive(Default)]
struct Tally {
    conversations: HashMap<String, (i64, Option<Owner>)>,
    outside: HashMap<Option<String>, Owner>,
    rows: HashMap<[String; 4], i64>,
    /// By usage row and conversation: the four buckets, calls, unpriced calls and cost.
    changes: HashMap<(i64, i64), [i64; 7]>,
}

impl Counter<'_> {
    pub fn count(&mut self, batch: &Batch) -> Stored<Counted> {
        let (mut tally, mut counted) = (Tally::default(), Counted::default());
        let sql = "SELECT until FROM counted_horizons WHERE format = ?1";
        let horizon: Option<i64> = column(self.db, sql, [self.dialect.name()])?.pop();
        let zone = TimeZone::system();
        for call in &batch.calls {
            let (conversation, owner) = self.conversation(&call.conversation, &mut tally)?;
            match self.entry(&call.id)? {
                Some(old) => self.top_up(call, conversation, old, &mut tally)?,
                None if Some(call.at.cast_signed()) <= horizon => counted.too_old += 1,
                None => {
                    let usage = self.row_for(call, owner, &zone, &mut tally)?;
                    self.record(
                        call,
                        Entry { usage, conversation, ..Entry::default() },
                        &mut tally,
                    )?;
                    counted.new_calls += 1;
                }
            }
        }
        for total in &batch.reported {
            let sql = "UPDATE conversations SET reported_tokens = max(reported_tokens, ?2),
                       reported_cost = max(reported_cost, ?3) WHERE id = ?1";
            let (id, _) = self.conversation(&total.conversation, &mut tally)?;
            self.db.execute(sql, params![id, total.tokens.cast_signed(), total.cost])?;
        }
        counted.has_changed = !tally.changes.is_empty() || !batch.reported.is_empty();
        tally.apply(self.db).map(|()| counted)
    }

    /// Prices the remembered calls of models that have been given a price since. Returns whether
    /// there were any.
    pub fn price_unpriced(db: &Connection, prices: &mut Prices) -> Stored<bool> {
        let mut tally = Tally::default();
        let sql = "SELECT id, model, day FROM usage WHERE unpriced_calls > 0";
        let mut rows: Vec<(i64, String, String)> = all(db, sql, [], |row| row.try_into())?;
        rows.retain(|(_, model, day)| prices.cost(model, day, Tokens::default()).is_some());
        for (usage, model, day) in rows {
            let read = |row: &Row| Ok((row.get("format")?, row.get("call")?, read_entry(row)?));
            let sql = "SELECT * FROM counted WHERE usage = ?1 AND cost IS NULL";
            for (format, call, old) in all::<(String, String, _)>(db, sql, [usage], read)? {
                let new = Entry { cost: prices.cost(&model, &day, old.tokens), ..old };
                let sql = "UPDATE counted SET cost = ?3 WHERE format = ?1 AND call = ?2";
                db.prepare_cached(sql)?.execute(params![format, call, new.cost])?;
                tally.change(old, new);
            }
        }
        tally.apply(db).map(|()| !tally.changes.is_empty())
    }

    fn entry(&self, call: &str) -> Stored<Option<Entry>> {
        let sql = "SELECT * FROM counted WHERE format = ?1 AND call = ?2";
        Ok(all(self.db, sql, [self.dialect.name(), call], read_entry)?.pop())
    }

    fn top_up(&mut self, call: &Call, met_in: i64, old: Entry, tally: &mut Tally) -> Stored<()> {
        if met_in != old.conversation {
            let sql = "UPDATE conversations SET is_fork = 1 WHERE id = ?1 AND NOT is_fork";
            self.db.prepare_cached(sql)?.execute([met_in])?;
        }
        if old.tokens.max(call.tokens) == old.tokens {
            Ok(())
        } else {
            self.record(call, old, tally)
        }
    }

    fn record(&mut self, call: &Call, old: Entry, tally: &mut Tally) -> Stored<()> {
        let tokens = old.tokens.max(call.tokens);
        let day = day_of(call.at, &TimeZone::UTC).to_string();
        let new = Entry { tokens, cost: self.prices.cost(&call.model, &day, tokens), ..old };
        let Tokens { input, cache_read, cache_write, output, cache_write_1h } = tokens;
        let [input, read, write, write_1h, output, at] =
            [input, cache_read, cache_write, cache_write_1h, output, call.at].map(u64::cast_signed);
        let sql = "INSERT OR REPLACE INTO counted VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        let (format, Entry { usage, conversation, cost, .. }) = (self.dialect.name(), new);
        #[rustfmt::skip]
        self.db.prepare_cached(sql)?.execute(params![
            format, call.id, usage, conversation, at, now(), input, read, write, write_1h, output, cost,
        ])?;
        tally.change(old, new);
        Ok(())
    }

    fn conversation(&self, name: &str, tally: &mut Tally) -> Stored<(i64, Option<Owner>)> {
        if let Some(known) = tally.conversations.get(name) {
            return Ok(known.clone());
        }
        let sql =
            "INSERT INTO conversations (format, name, session, read_at) VALUES (?1, ?2, ?3, ?4)
                   ON CONFLICT DO UPDATE SET session = coalesce(session, ?3), read_at = ?4
                   RETURNING id, session";
        let values = params![self.dialect.name(), name, self.session, now()];
        let (id, session): (i64, Option<String>) =
            self.db.prepare_cached(sql)?.query_one(values, |row| Ok((row.get(0)?, row.get(1)?)))?;
        // Transcripts that name no conversation have nothing in common.
        let session = session.filter(|_| !name.is_empty()).or(self.session.map(str::to_owned));
        let owner = session.map(|id| Owner::session(self.db, &id)).transpose()?.flatten();
        tally.conversations.insert(name.to_owned(), (id, owner.clone()));
        Ok((id, owner))
    }

    fn row_for(
        &self,
        call: &Call,
        owner: Option<Owner>,
        zone: &TimeZone,
        tally: &mut Tally,
    ) -> Stored<i64> {
        let owner = match owner.filter(|owner| call.at.cast_signed() >= owner.since) {
            Some(owner) => owner,
            None => self.outside(call, tally)?,
        };
        let day = day_of(call.at, zone).to_string();
        let key = [owner.session, call.provider.clone(), call.model.clone(), day];
        if let Some(&id) = tally.rows.get(&key) {
            return Ok(id);
        }
        let sql = "INSERT INTO usage (session, provider, model, day, agent, project, task)
                   VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET agent = agent RETURNING id";
        let [session, provider, model, day] = &key;
        let values = params![session, provider, model, day, owner.agent, owner.project, owner.task];
        let id = self.db.prepare_cached(sql)?.query_one(values, |row| row.get(0))?;
        tally.rows.insert(key, id);
        Ok(id)
    }

    fn outside(&self, call: &Call, tally: &mut Tally) -> Stored<Owner> {
        if let Some(owner) = tally.outside.get(&call.folder) {
            return Ok(owner.clone());
        }
        let owner = Owner::outside(self.db, self.dialect.name(), call.folder.as_deref())?;
        tally.outside.insert(call.folder.clone(), owner.clone());
        Ok(owner)
    }
}

impl Entry {
    /// Its share of each column of its row. An entry with no tokens has not been counted yet.
    fn share(self) -> [i64; 7] {
        let Tokens { input, cache_read, cache_write, output, .. } = self.tokens;
        let [input, read, write, output] =
            [input, cache_read, cache_write, output].map(u64::cast_signed);
        let calls = i64::from(self.tokens.total() > 0);
        [input, read, write, output, calls, self.cost.map_or(calls, |_| 0), self.cost.unwrap_or(0)]
    }
}

impl Tally {
    fn change(&mut self, old: Entry, new: Entry) {
        let sums = self.changes.entry((new.usage, new.conversation)).or_default();
        for (sum, (new, old)) in sums.iter_mut().zip(new.share().into_iter().zip(old.share())) {
            *sum = sum.saturating_add(new - old);
        }
    }

    fn apply(&self, db: &Connection) -> Stored<()> {
        for (&(usage, conversation), change) in &self.changes {
            let [input, read, write, output, calls, unpriced, cost] = *change;
            let sql = "UPDATE usage SET input = input + ?, cache_read = cache_read + ?,
                       cache_write = cache_write + ?, output = output + ?, calls = calls + ?,
                       unpriced_calls = unpriced_calls + ?, cost = cost + ? WHERE id = ?";
            db.prepare_cached(sql)?
                .execute([input, read, write, output, calls, unpriced, cost, usage])?;
            let sql = "UPDATE conversations SET counted_tokens = counted_tokens + ?,
                       counted_cost = counted_cost + ?, usage = max(coalesce(usage, 0), ?) WHERE id = ?";
            db.prepare_cached(sql)?.execute([
                input + read + write + output,
                cost,
                usage,
                conversation,
            ])?;
        }
        Ok(())
    }
}

fn read_entry(row: &Row) -> rusqlite::Result<Entry> {
    let count = |column| row.get(column).map(i64::cast_unsigned);
    let tokens = Tokens {
        input: count("input")?,
        cache_read: count("cache_read")?,
        cache_write: count("cache_write")?,
        output: count("output")?,
        cache_write_1h: count("cache_write_1h")?,
    };
    Ok(Entry {
        usage: row.get("usage")?,
        conversation: row.get("conversation")?,
        tokens,
        cost: row.get("cost")?,
    })
}
