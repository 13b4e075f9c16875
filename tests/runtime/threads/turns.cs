// Where turns end. One thread walks through numbered places, and another looks at where it stands.
using System;
using System.Linq;
using System.Threading;

class Turns
{
    const int Places = 12;
    static volatile int place;
    static volatile bool done;

    static void Callee() { place = 3; place = 4; }

    public static void Reflected() { place = 10; }

    static void Walk()
    {
        var reflected = typeof(Turns).GetMethod("Reflected");
        for (int round = 0; !done; round++)
        {
            place = 0; place = 1; place = 2;
            Callee();
            place = 5;
            try { place = 6; } finally { place = 7; place = 8; }
            place = 9;
            if (round % 8 == 0) reflected.Invoke(null, null);
            place = 11;
        }
    }

    static void ListPlaces()
    {
        var seen = new bool[Places];
        for (int turn = 0; turn < 1000; turn++)
        {
            Thread.Yield();
            seen[place] = true;
        }
        Console.WriteLine(string.Join(" ", Enumerable.Range(0, Places).Where(i => seen[i])));
    }

    static void Suspend(Thread walker)
    {
        int moves = 0;
        for (int turn = 0; turn < 50; turn++)
        {
            Thread.Yield();
            walker.Suspend();
            int before = place;
            Thread.Sleep(1);
            if (place != before) moves++;
            walker.Resume();
        }
        Console.WriteLine("moved " + moves + " times");
    }

    // Counts how often a busy lock is taken by another thread than the last time.
    static void ShareLock()
    {
        var gate = new object();
        int last = 0, changes = 0;
        var threads = Enumerable.Range(0, 4).Select(id => new Thread(() => {
            for (int i = 0; i < 10000; i++)
                lock (gate) { if (last != id) changes++; last = id; }
        })).ToList();
        threads.ForEach(thread => thread.Start());
        threads.ForEach(thread => thread.Join());
        Console.WriteLine(changes);
    }

    static void Main(string[] args)
    {
        if (args[0] == "lock") { ShareLock(); return; }
        var walker = new Thread(Walk);
        walker.Start();
        if (args[0] == "places") ListPlaces(); else Suspend(walker);
        done = true;
    }
}
