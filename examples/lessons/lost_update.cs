// counter++ is a read and then a write, and
// another thread can run between them.
using System;
using System.Threading;

class Program
{
    const int Each = 10000;
    static int counter, atomic, guarded;
    static object gate = new object();

    static void Plain() { counter++; }

    static void Atomic()
    {
        Interlocked.Increment(ref atomic);
    }

    static void Guarded()
    {
        lock (gate) guarded++;
    }

    static void Race(Action add)
    {
        ThreadStart work = () => {
            for (int i = 0; i < Each; i++) add();
        };
        Thread one = new Thread(work);
        Thread two = new Thread(work);
        one.Start();
        two.Start();
        one.Join();
        two.Join();
    }

    static void Main()
    {
        Race(Plain);
        Race(Atomic);
        Race(Guarded);
        Console.WriteLine(counter);
        Console.WriteLine(atomic + " " + guarded);
    }
}
