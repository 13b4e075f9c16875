// A static is the type's, not an instance's.
// There is one copy, and it never moves.
using System;

class Ticket
{
    public static int Issued;
    public static Ticket Last;
    public int Number;

    public Ticket()
    {
        Number = ++Issued;
        Last = this;
    }
}

class Program
{
    static void Main()
    {
        new Ticket();
        new Ticket();
        Ticket third = new Ticket();

        GC.Collect();        // the ticket moves
        int count = Ticket.Issued;
        Console.WriteLine(count);
    }
}
