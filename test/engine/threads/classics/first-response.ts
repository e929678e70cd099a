// Pike, Go Concurrency Patterns: ask every replica and take the first answer.
import { program, channel } from "buridan";

type Search = (query: string) => string;

const fakeSearch =
  (kind: string): Search =>
  (query) =>
    `${kind} result for ${JSON.stringify(query)}`;

function first(t, query: string, ...replicas: Search[]) {
  const c = channel<string>(); // unbuffered
  const goroutines = replicas.map((replica) => t.spawn(() => c.send(replica(query))));
  return { result: c.receive(), goroutines };
}

export default program({
  shared: () => ({ result: undefined as string | undefined }),
  threads: {
    main(s, t) {
      const { result, goroutines } = first(t, "golang", fakeSearch("web1"), fakeSearch("web2"));
      s.result = result;
      for (const g of goroutines) t.join(g); // no goroutine may leak
    },
  },
  final: (s) => s.result?.startsWith("web") ?? false,
});
