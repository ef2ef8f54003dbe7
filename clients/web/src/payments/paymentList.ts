import { Code } from "@connectrpc/connect";
import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { recheckAccount } from "../api/account";
import { paymentClient } from "../api/clients";
import { queryClient } from "../api/queryClient";
import { keepOpen } from "../api/retry";
import { isBackwards, toListRequest, type Filters } from "./filters";

const PAGE_SIZE = 25;
const LISTS = { queryKey: ["payments"] };

let refreshing = false;
let outdated = false;

/**
 * Reads the shown pages again, which keeps order, filters and totals the service's business. A
 * burst of changes costs one read at a time, and a read always starts after the last of them.
 */
export async function refreshPayments(): Promise<void> {
  outdated = true;
  if (refreshing) return;
  refreshing = true;
  while (outdated) {
    // A read under way is joined, and may be from before the change, so another must follow it.
    outdated = queryClient.isFetching(LISTS) > 0;
    await queryClient.invalidateQueries(LISTS, { cancelRefetch: false });
  }
  refreshing = false;
}

/** Refreshes the list on every change, wherever it was made. Returns why it cannot just now. */
export function usePaymentChanges(): Error | undefined {
  const [interruption, setInterruption] = useState<Error>();
  useEffect(
    () =>
      keepOpen({
        open: (signal) => paymentClient.watchPayments({}, { signal }),
        onMessage: () => {
          setInterruption(undefined);
          void refreshPayments();
        },
        onInterrupt: (error) => {
          if (error.code === Code.Unauthenticated) recheckAccount();
          else setInterruption(error);
        },
      }),
    [],
  );
  return interruption;
}

export function usePaymentList(filters: Filters) {
  const list = useInfiniteQuery({
    queryKey: [...LISTS.queryKey, filters],
    queryFn: ({ pageParam, signal }) =>
      paymentClient.listPayments(
        { ...toListRequest(filters), pageSize: PAGE_SIZE, pageToken: pageParam },
        { signal },
      ),
    initialPageParam: "",
    getNextPageParam: (page) => page.nextPageToken || undefined,
    placeholderData: keepPreviousData,
    enabled: !isBackwards(filters),
    refetchOnWindowFocus: false,
  });

  async function showMore() {
    // Fetching a page cancels a refresh that is under way, so that one is owed afterwards.
    const owesRefresh = list.isRefetching;
    await list.fetchNextPage();
    if (owesRefresh) await refreshPayments();
  }

  return {
    payments: list.data?.pages.flatMap((page) => page.payments),
    totals: list.data?.pages[0]?.totals ?? [],
    /** The rows are still those of the filters before. */
    isOutdated: list.isPlaceholderData,
    delay: list.isError ? null : list.failureReason,
    error: list.error,
    hasMore: list.hasNextPage,
    isLoadingMore: list.isFetchingNextPage,
    showMore,
  };
}
