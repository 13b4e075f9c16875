// What a collection does not move, does not
// keep, and does not free at once.
using System;

class Noisy
{
    public static int Finalized;
    ~Noisy() { Finalized++; }
}

struct Quiet : IDisposable
{
    public static int Disposed;
    public void Dispose() { Disposed++; }
}

unsafe class Program
{
    static void Main()
    {
        object gap = new byte[100];
        byte[] held = new byte[8];
        byte[] large = new byte[85000];
        gap = null;
        fixed (byte* pin = held) {
            GC.Collect();    // held stays put
        }
        GC.Collect();        // now it slides

        object target = new object();
        var weak = new WeakReference(target);
        GC.Collect();        // target is a root
        bool before = weak.IsAlive;
        target = null;
        GC.Collect();        // weak is none
        bool after = weak.IsAlive;

        new Noisy();
        object box = new Quiet();
        box = null;
        GC.Collect();        // queues the finalizer
        GC.WaitForPendingFinalizers();
        GC.Collect();        // frees the object
        Console.WriteLine(Noisy.Finalized);
    }
}
