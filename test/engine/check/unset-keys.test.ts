// A condition that reads a key which no run sets.
import { expect, test } from "vitest";
import { check, possible, program } from "buridan";

const poll = (more = {}) =>
  program({
    shared: () => ({ votes: {} }),
    threads: {
      alice(s) {
        s.votes.alice = 1;
      },
      tom(s) {
        s.votes.tom = 1;
        delete s.votes.tom;
      },
    },
    ...more,
  });

test.each([
  [(s) => s.votes.alcie !== 2, /No run sets s\.votes\.alcie.*Did you mean s\.votes\.alice\?/],
  [(s) => s.votes.alcie === undefined, /Did you mean s\.votes\.alice\?/],
  [(s) => (s.votes.alcie ?? 0) < 2, /Did you mean s\.votes\.alice\?/],
  [({ votes: { alcie } }) => alcie !== 2, /Did you mean s\.votes\.alice\?/],
  [(s) => ["tom", "Alice"].every((name) => s.votes[name] !== 2), /Did you mean s\.votes\.alice\?/],
  [(s) => s.votes.alice !== 2 && s.votes.bob !== 2, /No run sets s\.votes\.bob, so it is always undefined\. To say/],
  [(s) => [0, 1].every((id) => s.votes[id] !== 2), /No run sets s\.votes\[0\]/],
])("%s is not tested", (condition, why) => {
  const { findings } = check(poll({ final: condition, invariants: { always: condition } }), {
    only: ["final", "invariants"],
  });
  expect(findings).toHaveLength(2);
  for (const { verdict, explanation } of findings) {
    expect(verdict).toBe("unknown");
    expect(explanation).toMatch(why);
  }
});

test.each([
  (s) => s.votes.alice !== 2,
  (s) => s.votes.tom !== 2,
  (s) => s.votes.bob === undefined,
  (s) => s.votes.bob === undefined || s.votes.bob > 0,
  (s) => (s.votes.bob ?? 0) === 0,
  (s) => !s.votes.bob,
  (s) => !("alcie" in s.votes) && !Object.hasOwn(s.votes, "alcie"),
  (s) => ["bob", "carol"].every((name) => (s.votes[name] ?? 0) < 2),
  (s) => ["tom", "tim", "bob"].every((name) => s.votes[name] !== 2),
  (s) => JSON.stringify(s.votes) === '{"alice":1}',
])("%s holds", (final) => {
  expect(check(poll({ final })).verdict).toBe("holds");
});

test("a condition that fails still fails", () => {
  expect(check(poll({ final: (s) => s.votes.alcie === 1 })).final).toBe("fails");
});

test("possible does not answer no for a key that is misspelt", () => {
  expect(possible(poll(), (s) => s.votes.alice === 2).answer).toBe("no");
  expect(possible(poll(), (s) => s.votes.bob !== undefined).answer).toBe("no");
  const { answer, explanation } = possible(poll(), (s) => s.votes.alcie === 1);
  expect(answer).toBe("unknown");
  expect(explanation).toMatch(/Did you mean s\.votes\.alice\?/);
});

test("both parts of a progress property count", () => {
  const why = (promise) => check(poll({ progress: { promise } }), { only: "progress" }).findings[0].explanation;
  expect(why({ eventually: (s) => s.votes.alcie !== 2 })).toMatch(/alcie/);
  expect(why({ whenever: (s) => s.votes.alcie === 1, eventually: () => true })).toMatch(/alcie/);
});

test("so does a dictionary in the heap", () => {
  function clerk(s) {
    s.box = { votes: {} };
    s.box.votes.alice = 1;
  }
  const verdictOf = (final) => check(program({ shared: () => ({ box: null }), threads: [clerk], final })).verdict;
  expect(verdictOf((s) => s.box.votes.alice !== 2)).toBe("holds");
  expect(verdictOf((s) => s.box.votes.alcie !== 2)).toBe("unknown");
});
