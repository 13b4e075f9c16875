// Arguments: a number of threads, and of rounds. All are alive at once, and in each round each one
// sleeps, then queues for one lock. With no rounds, it starts threads until there is no more room.
using System;
using System.Collections.Generic;
using System.Threading;

class Crowd
{
    static void Main(string[] arguments)
    {
        int count = int.Parse(arguments[0]), rounds = int.Parse(arguments[1]), total = 0;
        var go = new ManualResetEvent(false);
        var threads = new List<Thread>();
        try
        {
            while (threads.Count < count)
            {
                var thread = new Thread(number => {
                    go.WaitOne();
                    for (int round = 0; round < rounds; round++)
                    {
                        Thread.Sleep(1 + (int)number % 7);
                        lock (go) { int seen = total; Thread.Sleep(0); total = seen + 1; }
                    }
                });
                thread.Start(threads.Count);
                threads.Add(thread);
            }
        }
        catch (OutOfMemoryException e) { Console.Error.WriteLine(e.Message); }
        go.Set();
        foreach (Thread thread in threads) thread.Join();
        // The heap has its addresses back.
        if (rounds == 0) GC.KeepAlive(new byte[40 << 20]);
        Console.WriteLine(threads.Count + " " + total);
    }
}
