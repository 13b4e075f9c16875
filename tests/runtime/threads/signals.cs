// Monitors, wait handles, and the library's lighter primitives.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Threading;

class Signals
{
    static void Say(object text) { Console.WriteLine(text); }

    static void Try(Action action)
    {
        try { action(); Say("no exception"); }
        catch (Exception e) { Say(e.GetType().Name); }
    }

    static void OnThreads(int count, Action<int> body)
    {
        var threads = Enumerable.Range(0, count).Select(i => new Thread(() => body(i))).ToList();
        threads.ForEach(thread => thread.Start());
        threads.ForEach(thread => thread.Join());
    }

    // Counts right only if the two actions exclude other threads.
    static void Guards(string name, Action enter, Action leave)
    {
        int count = 0;
        OnThreads(3, _ => {
            for (int i = 0; i < 20; i++)
            {
                enter();
                int seen = count;
                Thread.Yield();
                count = seen + 1;
                leave();
            }
        });
        Say(name + " " + count);
    }

    static void Monitors()
    {
        var queue = new Queue<int>();
        int sum = 0, hash = queue.GetHashCode();
        OnThreads(4, id => {
            for (int i = 1; i <= 25; i++)
                lock (queue) lock (queue)
                {
                    while (id < 2 ? queue.Count == 2 : queue.Count == 0) Monitor.Wait(queue);
                    if (id < 2) queue.Enqueue(i); else sum += queue.Dequeue();
                    Monitor.PulseAll(queue);
                }
        });
        Say(sum + " " + (hash == queue.GetHashCode()));
        lock (queue)
        {
            Say(Monitor.Wait(queue, 5));
            OnThreads(1, _ => Say(Monitor.TryEnter(queue) + " " + Monitor.TryEnter(queue, 5)));
            OnThreads(1, _ => Try(() => Monitor.Exit(queue)));
        }
        Try(() => Monitor.Pulse(queue));
    }

    static void Handles()
    {
        var manual = new ManualResetEvent(true);
        var auto = new AutoResetEvent(true);
        var semaphore = new Semaphore(1, 2);
        var mutex = new Mutex();
        Say(manual.WaitOne(0) + " " + manual.WaitOne(0) + " " + auto.WaitOne(0) + " " + auto.WaitOne(5));
        Say(WaitHandle.WaitAny(new WaitHandle[] { auto, manual }) + " " + WaitHandle.WaitAny(new[] { auto }, 5));
        // A WaitAll that fails takes nothing.
        WaitHandle[] all = { semaphore, mutex, auto };
        Say(WaitHandle.WaitAll(all, 5) + " " + semaphore.Release());
        Try(() => semaphore.Release());
        Try(mutex.ReleaseMutex);
        OnThreads(2, id => { if (id == 0) Say(WaitHandle.WaitAll(all)); else auto.Set(); });
        Try(() => mutex.WaitOne());
        mutex.WaitOne();
        mutex.ReleaseMutex();
        OnThreads(1, _ => Say(mutex.WaitOne(5)));
        mutex.ReleaseMutex();
        manual.Reset();
        OnThreads(2, id => {
            if (id == 0) Say(WaitHandle.SignalAndWait(auto, manual));
            else { auto.WaitOne(); manual.Set(); }
        });
        manual.Dispose();
        Try(() => manual.WaitOne());
        auto.Set();
        Guards("AutoResetEvent", () => auto.WaitOne(), () => auto.Set());
        Guards("Semaphore", () => semaphore.WaitOne(), () => semaphore.Release());
        Guards("Mutex", () => mutex.WaitOne(), mutex.ReleaseMutex);
    }

    static void Slim()
    {
        var semaphore = new SemaphoreSlim(1);
        Guards("SemaphoreSlim", semaphore.Wait, () => semaphore.Release());
        var readWrite = new ReaderWriterLockSlim();
        Guards("ReaderWriterLockSlim", readWrite.EnterWriteLock, readWrite.ExitWriteLock);
        var spin = new SpinLock();
        Guards("SpinLock", () => { bool taken = false; spin.Enter(ref taken); }, () => spin.Exit());
        int word = 0;
        Guards("a bare spin", () => { while (Interlocked.CompareExchange(ref word, 1, 0) != 0) { } },
               () => Volatile.Write(ref word, 0));

        var barrier = new Barrier(3, b => Say("phase " + b.CurrentPhaseNumber));
        var countdown = new CountdownEvent(3);
        var go = new ManualResetEventSlim();
        OnThreads(4, id => {
            if (id == 3) { go.Set(); countdown.Wait(); Say("counted down"); return; }
            go.Wait();
            barrier.SignalAndWait();
            barrier.SignalAndWait();
            countdown.Signal();
        });
        Say(SpinWait.SpinUntil(() => false, 5));
    }

    static void Collections()
    {
        var counts = new ConcurrentDictionary<int, int>();
        var queue = new ConcurrentQueue<int>();
        var bag = new ConcurrentBag<int>();
        var pipe = new BlockingCollection<int>(2);
        var once = new Lazy<int>(() => { Thread.Sleep(2); Say("made once"); return 3; });
        OnThreads(3, id => {
            if (id == 0) { for (int i = 0; i < 60; i++) pipe.Add(i); pipe.CompleteAdding(); return; }
            foreach (int item in pipe.GetConsumingEnumerable())
            {
                counts.AddOrUpdate(item % once.Value, 1, (key, count) => count + 1);
                queue.Enqueue(item);
                bag.Add(item);
            }
        });
        Say(string.Join(",", counts.Values) + " " + queue.Sum() + " " + bag.Sum());
    }

    static void Main()
    {
        Monitors();
        Handles();
        Slim();
        Collections();
    }
}
