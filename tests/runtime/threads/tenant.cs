// One of several processes. With an argument it is the sleeper, and without one a worker.
using System;
using System.Threading;

class Tenant
{
    static int mine;

    static void Keep(int value) { mine = value; }

    static int Main(string[] arguments)
    {
        Keep(arguments.Length > 0 ? 0x51ee9e4 : 0x3043e4);
        if (arguments.Length > 0) Thread.Sleep(1000);
        for (int round = 0; round < 3; round++)
        {
            for (int i = 0; i < 30000; i++) { }
            Console.WriteLine(mine.ToString("x"));
        }
        return arguments.Length > 0 ? 0 : 7;
    }
}
