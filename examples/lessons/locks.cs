// A lock lives in an object's header, so two
// threads must lock the same object.
using System;
using System.Threading;

class Program
{
    static int number = 1, total;
    static object shared = number;   // one box

    static void AddOne(object gate)
    {
        lock (gate) {
            int seen = total;
            Thread.Sleep(50);  // the other runs
            total = seen + 1;
        }
    }

    static int Race(ThreadStart work)
    {
        total = 0;
        Thread one = new Thread(work);
        Thread two = new Thread(work);
        one.Start();
        two.Start();
        one.Join();
        two.Join();
        return total;
    }

    static void Main()
    {
        object thing = new object();
        lock (thing) {
            int depth = 1;     // a thin lock
            int hash = thing.GetHashCode();
            depth = 2;         // now a sync block
        }

        int apart = Race(() => AddOne(number));
        int together = Race(() => AddOne(shared));
        Console.WriteLine(apart + " " + together);
    }
}
