// Work of one kind, in any amount: scale.exe KIND COUNT.
using System;
using System.Threading;

class Link
{
    public Link Next;
    public int Value;
}

static class Scale
{
    static Link kept;

    static int Live(int count)
    {
        for (int i = 0; i < count; i++) kept = new Link { Next = kept, Value = i };
        return kept.Value;
    }

    static int Allocations(int count)
    {
        for (int i = 0; i < count; i++) kept = new Link { Value = i };
        return kept.Value;
    }

    // All are alive at once, and contend for one lock.
    static int Threads(int count)
    {
        var start = new ManualResetEvent(false);
        var threads = new Thread[count];
        int total = 0;
        for (int i = 0; i < count; i++)
        {
            threads[i] = new Thread(() =>
            {
                start.WaitOne();
                for (int turn = 0; turn < 5000; turn++)
                    lock (start) total++;
            }, 64 * 1024);
            threads[i].Start();
        }
        start.Set();
        foreach (Thread thread in threads) thread.Join();
        return total;
    }

    // Half a megabyte, which fits the smaller board, and is twice what the TLB reaches.
    static int Accesses(int count)
    {
        var cells = new int[128 * 1024];
        for (int i = 0; i < count; i++) cells[i * 67 & cells.Length - 1] += i;
        return cells[0];
    }

    static void Main(string[] args)
    {
        int count = int.Parse(args[1]);
        Console.WriteLine(args[0] == "live" ? Live(count)
                          : args[0] == "allocations" ? Allocations(count)
                          : args[0] == "threads" ? Threads(count)
                          : Accesses(count));
    }
}
