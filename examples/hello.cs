using System;

// The smallest program: even this one loads types, allocates strings and walks page tables.
class Hello
{
    static void Main(string[] args)
    {
        Console.WriteLine("Hello, " + (args.Length > 0 ? args[0] : "chips") + "!");
    }
}
