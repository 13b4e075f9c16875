// Exceptions thrown through a few frames, with finally blocks and rethrows on the way.
using System;

class RejectedException : Exception
{
    public RejectedException(int code) : base("rejected") { Code = code; }
    public int Code { get; }
}

static class Exceptions
{
    static readonly int[] Limits = { 5, 0, 9, 4 };
    static long cleanups;

    static int Validate(int request)
    {
        if (request % 3 == 0) throw new RejectedException(request % 100);
        return request / Limits[request % 5];
    }

    static int Handle(int request, int layers)
    {
        try
        {
            return layers == 0 ? Validate(request) : Handle(request, layers - 1) + 1;
        }
        finally
        {
            cleanups++;
        }
    }

    static int Serve(int request)
    {
        try
        {
            return Handle(request, request % 4);
        }
        catch (RejectedException e)
        {
            if (e.Code < 50) throw;
            return e.Code;
        }
    }

    static void Main()
    {
        long checksum = 0;
        for (int request = 0; request < 800000; request++)
        {
            try { checksum += Serve(request); }
            catch (RejectedException e) { checksum -= e.Code; }
            catch (DivideByZeroException) { checksum += 2; }
            catch (IndexOutOfRangeException) { checksum += 3; }
        }
        Console.WriteLine(checksum + " " + cleanups);
    }
}
