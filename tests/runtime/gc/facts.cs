// What the collector promises. Each line is a name, and then whether the promise held.
using System;
using System.Collections.Generic;
using System.Runtime;
using System.Runtime.CompilerServices;
using System.Runtime.ConstrainedExecution;
using System.Runtime.InteropServices;
using System.Threading;

class Logged
{
    public static string Log = "";
    public static Logged Risen;
    public string Name;
    public bool Rises;
    public object Held;

    ~Logged()
    {
        Log += Name;
        if (Rises) Risen = this;
    }
}

class Critical : CriticalFinalizerObject { ~Critical() { Logged.Log += "!"; } }

class Farewell
{
    ~Farewell() { Console.WriteLine("finalized at exit: " + Environment.HasShutdownStarted); }
}

unsafe class Facts
{
    static Farewell farewell;

    static void Fact(string name, bool holds) { Console.WriteLine(name + ": " + holds); }

    static bool Throws<T>(Action action) where T : Exception
    {
        try { action(); return false; }
        catch (T) { return true; }
    }

    // Returns what the finalizers logged.
    static string Collect()
    {
        Logged.Log = "";
        GC.Collect();
        GC.WaitForPendingFinalizers();
        return Logged.Log;
    }

    // What the action makes dies with its frame.
    static T Made<T>(Func<T> make) { return make(); }
    static void Drop(Action action) { action(); }

    static int AddressOf(byte[] array) { fixed (byte* first = array) return (int)first; }

    static void Finalizers()
    {
        Drop(() => { new Critical(); new Logged { Name = "a" }; new Logged { Name = "b" }; });
        Fact("finalizers run in order of creation, and critical ones last", Collect() == "ab!");
        Drop(() => GC.SuppressFinalize(new Logged { Name = "a" }));
        Fact("a suppressed finalizer does not run", Collect() == "");
        Drop(() => { var x = new Logged { Name = "a" }; GC.SuppressFinalize(x); GC.ReRegisterForFinalize(x); });
        Fact("registering again undoes that", Collect() == "a");

        WeakReference[] weak = Made(() => {
            var x = new Logged { Name = "r", Rises = true, Held = new[] { 42 } };
            return new[] { new WeakReference(x), new WeakReference(x, true) };
        });
        Fact("a finalizer can resurrect its object", Collect() == "r" && Made(() => ((int[])Logged.Risen.Held)[0]) == 42);
        Fact("only a long weak reference follows it", !weak[0].IsAlive && weak[1].IsAlive);
        Drop(() => { GC.ReRegisterForFinalize(Logged.Risen); Logged.Risen = null; });
        Fact("it is finalized again if it registers", Collect() == "r");
        Logged.Risen = null;
        Fact("and otherwise just dies", Collect() == "" && !weak[1].IsAlive);
    }

    static void DependentHandles()
    {
        var table = new ConditionalWeakTable<object, object>();
        var head = new[] { new object() };
        WeakReference tail = Made(() => {
            object key = head[0];
            for (int i = 0; i < 300; i++) table.Add(key, key = new[] { key });
            return new WeakReference(key);
        });
        Collect();
        Fact("a chain of dependent values lives while its first key does", tail.IsAlive);
        head[0] = null;
        Collect();
        Fact("and dies with it, though each value refers to its key", !tail.IsAlive);
        GC.KeepAlive(table);
    }

    static void Moves()
    {
        var before = new[] { new byte[100] };
        var pinned = new byte[10];
        var loose = new byte[10];
        var large = new byte[85000 - 12];
        GCHandle pin = GCHandle.Alloc(pinned, GCHandleType.Pinned);
        int pinnedAt = AddressOf(pinned), looseAt = AddressOf(loose), largeAt = AddressOf(large);
        Fact("a large object starts in the oldest generation",
             GC.GetGeneration(large) == 2 && GC.GetGeneration(new byte[85000 - 16]) == 0);
        before[0] = null;
        Collect();
        Fact("compaction moves only what is small and not pinned",
             AddressOf(loose) < looseAt && AddressOf(large) == largeAt && AddressOf(pinned) == pinnedAt &&
             (int)pin.AddrOfPinnedObject() == pinnedAt);
        pin.Free();
        Collect();
        Fact("a freed handle pins no more", AddressOf(pinned) < pinnedAt);
        Fact("an object with references gives no address",
             Throws<ArgumentException>(() => GCHandle.Alloc(new List<int>(), GCHandleType.Pinned).AddrOfPinnedObject()));
    }

    static string Counts() { return GC.CollectionCount(0) + " " + GC.CollectionCount(1) + " " + GC.CollectionCount(2); }

    static void Figures()
    {
        Collect();
        var young = new object();
        int[] counts = { GC.CollectionCount(0), GC.CollectionCount(1), GC.CollectionCount(2) };
        int ages = GC.GetGeneration(young);
        foreach (int generation in new[] { 0, 0, 1, 2 })
        {
            GC.Collect(generation);
            ages = ages * 10 + GC.GetGeneration(young);
        }
        Fact("a survivor is promoted when its generation is collected", ages == 1122 && GC.MaxGeneration == 2);
        Fact("a collection counts for the younger generations too",
             Counts() == (counts[0] + 4) + " " + (counts[1] + 2) + " " + (counts[2] + 1));

        GC.GetTotalMemory(true);
        long inUse = GC.GetTotalMemory(true), allocated = GC.GetAllocatedBytesForCurrentThread();
        var held = new[] { new byte[1000], new byte[100000] };
        long more = GC.GetAllocatedBytesForCurrentThread() - allocated;
        Fact("memory is counted to the byte", more == 20 + 1012 + 100012 && GC.GetTotalMemory(false) == inUse + more);
        held = null;
        Fact("and is given back", GC.GetTotalMemory(true) == inUse);
        var other = new Thread(() => GC.KeepAlive(new byte[50000]));
        other.Start();
        allocated = GC.GetAllocatedBytesForCurrentThread();
        other.Join();
        Fact("each thread counts its own", GC.GetAllocatedBytesForCurrentThread() == allocated);
    }

    static int FullCollectionsDuring(Action action)
    {
        Collect();
        int before = GC.CollectionCount(2);
        action();
        return GC.CollectionCount(2) - before;
    }

    static void Settings()
    {
        Fact("memory pressure brings a collection", FullCollectionsDuring(() => GC.AddMemoryPressure(100 << 20)) == 1);
        GC.RemoveMemoryPressure(100 << 20);
        Action largeGarbage = () => { for (int i = 0; i < 20; i++) GC.KeepAlive(new byte[1 << 20]); };
        Fact("so does large garbage", FullCollectionsDuring(largeGarbage) == 1);
        GCSettings.LatencyMode = GCLatencyMode.LowLatency;
        Fact("unless the latency is low", FullCollectionsDuring(largeGarbage) == 0 && GCSettings.LatencyMode == GCLatencyMode.LowLatency);
        GCSettings.LatencyMode = GCLatencyMode.Interactive;

        string counts = Counts();
        bool started = GC.TryStartNoGCRegion(3 << 20);
        for (int i = 0; i < 2000; i++) GC.KeepAlive(new byte[1000]);
        Fact("a region has no collections", started && Counts() == counts && GCSettings.LatencyMode == GCLatencyMode.NoGCRegion);
        GC.EndNoGCRegion();
        GC.TryStartNoGCRegion(1000);
        GC.Collect();
        Fact("a collection ends it", Throws<InvalidOperationException>(GC.EndNoGCRegion));
    }

    static void Main()
    {
        Finalizers();
        DependentHandles();
        Moves();
        Figures();
        Settings();
        farewell = new Farewell();
    }
}
