import { QueryObserver } from "@tanstack/react-query";
import { afterEach, expect, test, vi } from "vitest";
import { queryClient, refresh, remember } from "./queries";

afterEach(() => queryClient.clear());

/** Watches the task list, whose requests the test answers by hand. */
function watchTasks() {
  const answers = [];
  const queryFn = () => new Promise((resolve) => answers.push(resolve));
  const observer = new QueryObserver(queryClient, { queryKey: ["tasks"], queryFn });
  observer.subscribe(() => {});
  return { answers, result: () => observer.getCurrentResult() };
}

test("a change during the first request is not lost", async () => {
  const { answers, result } = watchTasks();
  void refresh(["tasks"]);
  await vi.waitFor(() => expect(answers).toHaveLength(2));
  expect(result().error).toBeNull();
  answers[1]([{ id: "new" }]);
  answers[0]([]);
  await vi.waitFor(() => expect(result().data).toEqual([{ id: "new" }]));
});

test("an answer from before a task was made does not take it away", async () => {
  const { answers, result } = watchTasks();
  answers[0]([]);
  await vi.waitFor(() => expect(result().data).toEqual([]));
  void refresh(["tasks"]);
  await vi.waitFor(() => expect(answers).toHaveLength(2));

  remember("tasks", { id: "new" });
  answers[1]([]);
  await vi.waitFor(() => expect(answers).toHaveLength(3));
  expect(result().data).toEqual([{ id: "new" }]);
});
