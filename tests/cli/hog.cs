// Makes the runtime take ever more of the host's memory, in the way that its argument names.
using System;
using System.Collections.Generic;
using System.Reflection.Emit;
using System.Runtime.InteropServices;
using System.Threading;

class Hog {
    class Mortal { ~Mortal() { } }
    class Link { public Link next; }

    static readonly List<object> Kept = new List<object>();
    static readonly List<Type> Types = new List<Type> { typeof(int) };
    static readonly Mortal Doomed = new Mortal();
    static readonly ManualResetEvent Never = new ManualResetEvent(false);

    // Every other object dies, so the collector has a run to plan for each one that lives.
    static void LeaveGaps() {
        var links = new Link[8 << 20];
        for (int i = 0; i < links.Length; i++) links[i] = new Link();
        for (int i = 0; i < links.Length; i += 2) links[i] = null;
        GC.Collect();
        GC.KeepAlive(links);
    }

    static void Inflate(object thing) {
        Kept.Add(thing);
        lock (thing) thing.GetHashCode();
    }

    static void MakeMethod(int number) {
        var method = new DynamicMethod("M" + number, typeof(int), Type.EmptyTypes);
        ILGenerator il = method.GetILGenerator();
        il.Emit(OpCodes.Ldc_I4, number);
        il.Emit(OpCodes.Ret);
        ((Func<int>)method.CreateDelegate(typeof(Func<int>)))();
    }

    static void Take(string kind, int turn) {
        switch (kind) {
        case "handles": GCHandle.Alloc(Kept); break;
        case "finalizers": GC.ReRegisterForFinalize(Doomed); break;
        case "gaps": LeaveGaps(); break;
        case "monitors": Inflate(new object()); break;
        case "events": GC.SuppressFinalize(new ManualResetEvent(false).SafeWaitHandle); break;
        case "blocks": Marshal.AllocHGlobal(1); break;
        case "types": Types.Add(typeof(Func<,>).MakeGenericType(Types[turn / 99], Types[turn % 99])); break;
        case "methods": MakeMethod(turn); break;
        case "threads": new Thread(() => Never.WaitOne(), 64 << 10) { IsBackground = true }.Start(); break;
        case "workers": ThreadPool.QueueUserWorkItem(_ => Never.WaitOne()); Thread.Sleep(1); break;
        case "text": Type.GetType(new string('\u20AC', 1 << turn)); break;
        default: Environment.Exit(0); break;
        }
    }

    static void Main(string[] args) {
        for (int turn = 0;; turn++) Take(args[0], turn);
    }
}
