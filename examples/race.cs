// Four threads add to one counter with no lock, and sign a log as they go.
using System;
using System.Threading;

class Race
{
    static int counter, length;
    static readonly char[] log = new char[4 * 20];

    static void Add(object name)
    {
        for (int i = 0; i < 2000; i++)
        {
            counter++;
            if (i % 100 == 0) log[Interlocked.Increment(ref length) - 1] = (char)name;
        }
    }

    static void Main()
    {
        var threads = new Thread[4];
        for (int i = 0; i < 4; i++) (threads[i] = new Thread(Add)).Start((char)('a' + i));
        foreach (Thread thread in threads) thread.Join();
        Console.WriteLine(counter + " " + new string(log));
    }
}
